import fc from 'fast-check';
import { type Grammar, pick, weighted } from '../grammar.js';

const SPARSE_HEADER = `HYLL\x01${'\0'.repeat(10)}\x80`;

export default {
  words: {
    crowd: fc
      .tuple(fc.nat(5000), fc.constantFrom(5, 30, 200, 900))
      .map(([from, length]) => Array.from({ length }, (_, i) => String(from + i))),
    forged: pick(
      ['\x7f\xff', '\x7f\xfe', '\x7f\xfe\x80', '\x7f\xfe\x83', '\xff\x7f\xfb', '\x7f\xff\0'].map(
        (runs) => SPARSE_HEADER + runs,
      ),
    ),
    headerOnly: pick([SPARSE_HEADER]),
    // `x` starts an opcode of two bytes. With its second byte missing, Redis reads past the end of the string.
    damage: pick(['\0', '\x01', '\x80', '\x83', '\xff', 'x\0']),
  },
  creates: ['PFADD key member...'],
  smallConfig: { 'hll-sparse-max-bytes': '30' },
  rules: [
    weighted(2, 'PFADD key [member...]'),
    weighted(2, 'PFADD key crowd'),
    weighted(3, 'PFCOUNT key...'),
    weighted(2, 'PFMERGE key [key...]'),
    'PFDEBUG (DECODE|DECODE|ENCODING|TODENSE) key',
    weighted(0.1, 'PFDEBUG GETREG key'),
    'DIGEST key',
    'OBJECT ENCODING key',
    weighted(0.3, 'SET key forged'),
    // Removed at once, since an APPEND could leave it with half an opcode.
    weighted(0.05, 'SET key headerOnly ; PFADD $1 member ; PFCOUNT $1 ; DEL $1'),
    weighted(0.3, 'SETRANGE key (4|8|15|16|17|20) damage'),
  ],
} satisfies Grammar;
