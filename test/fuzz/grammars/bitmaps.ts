import { type Grammar, pick, weighted } from '../grammar.js';

const INT64_EDGES = ['9223372036854775807', '-9223372036854775808', '-9223372036854775807', '-9223372036854775700'];

export default {
  // Any number that could land in an offset is small or past the limit on size: one between would fill memory.
  words: {
    offset: pick([0, 1, 5, 7, 8, 15, 23, 100, 1000], [-1, 4294967296, 'x', '']),
    place: pick([0, 1, 7, 13, 64, '#0', '#1', '#3'], [-1, '#-1', '#', '#x', 4294967296, '#4294967296', '']),
    bit: pick([1, 0], [2, -1, 'x', '']),
    unit: pick(['BIT', 'BYTE'], ['bit', 'x']),
    type: pick(
      ['u8', 'i8', 'u1', 'i1', 'u5', 'i13', 'i32', 'u63', 'i63', 'i64'],
      ['u64', 'i65', 'i0', 'I8', 'u08', 'u8\0x', ''],
    ),
    operand: pick([1, 0, -1, 100, -100, 128, 255, 256, 2 ** 40, ...INT64_EDGES], ['4611686018427387904', 'x']),
    bits: pick([
      '\xff',
      '\0',
      '\xff\xff\xff',
      '\0\0\x01',
      '\xf0\x0f',
      '',
      '\xff'.repeat(40),
      '\xaa\x55\x0f'.repeat(50),
    ]),
  },
  creates: ['SETBIT key offset 1', 'SET key bits'],
  rules: [
    'SET key bits',
    'GET key',
    'SETBIT key offset bit',
    'GETBIT key offset',
    weighted(2, 'BITCOUNT key [index index [unit]]'),
    weighted(2, 'BITPOS key bit [index [index [unit]]]'),
    'BITOP (AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE) key key...',
    weighted(4, 'BITFIELD key ([OVERFLOW (WRAP|SAT|SAT|FAIL)] (GET type place|(SET|INCRBY) type place operand))...'),
    'BITFIELD_RO key (GET type place)... [OVERFLOW SAT|SET type place operand]',
  ],
} satisfies Grammar;
