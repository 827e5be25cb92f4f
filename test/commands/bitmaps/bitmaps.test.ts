import { observed, whileWatched } from '../strings/observed.js';

observed('single bits', [
  'GETBIT k 0',
  'SETBIT k 9 1',
  'SETBIT k 9 1',
  'SETBIT k 30 0',
  'GET k',
  'GETBIT k 9',
  'GETBIT k 4294967295',
  'GETBIT k 4294967296',
  'SETBIT k -1 1',
  'SETBIT k 0 2',
  'SET n 12',
  'GETBIT n 2',
  'SETBIT n 2 1',
  'OBJECT ENCODING n',
  'RPUSH l a',
  'SETBIT l 0 1',
  'GETBIT l 0',
]);

observed('BITCOUNT', [
  'SET k foobar',
  'BITCOUNT k',
  'BITCOUNT k 1 1',
  'BITCOUNT k -2 99 BYTE',
  'BITCOUNT k 5 30 BIT',
  'BITCOUNT k 2 2 BIT',
  'BITCOUNT k -99 -50',
  'BITCOUNT k -50 -99',
  'BITCOUNT k 1',
  'BITCOUNT k 0 1 nope',
  'BITCOUNT n',
  'BITCOUNT n x 1',
]);

observed('BITPOS', [
  'SET k "\\xff\\xf0\\x00"',
  'BITPOS k 0',
  'BITPOS k 1 2',
  'BITPOS k 1 7 15 BIT',
  'BITPOS k 0 0 11 BIT',
  'BITPOS k 1 -50 -99',
  'SET k "\\xff"',
  'BITPOS k 0',
  'BITPOS k 0 0',
  'BITPOS k 0 0 -1',
  'BITPOS k 0 1',
  'SET k ""',
  'BITPOS k 0',
  'BITPOS n 0',
  'BITPOS n 1',
  'BITPOS n 2',
  'BITPOS n x',
  'BITPOS n 0 0 x nope',
]);

observed('BITOP', [
  'MSET a "\\xf0\\x0f\\xaa" b "\\x3c\\x3c" c 7',
  ...['AND', 'OR', 'XOR', 'DIFF', 'DIFF1', 'ANDOR', 'ONE', 'NOT'].flatMap((op) => [
    `BITOP ${op} d a b c`,
    'GET d',
    `BITOP ${op} d a`,
    'GET d',
    `BITOP ${op} d none b`,
    'GET d',
  ]),
  'EXPIREAT d 4102444800',
  'BITOP OR d d',
  'TTL d',
  'OBJECT ENCODING d',
  'BITOP OR d none',
  'BITOP OR d none',
  'BITOP nope d a',
  'RPUSH l a',
  'BITOP OR d l',
  'BITOP OR l a',
]);

observed('BITFIELD', [
  'BITFIELD k',
  'BITFIELD k GET u8 0',
  'BITFIELD k SET u8 0 0',
  'BITFIELD k SET i5 3 -3 GET u5 3 INCRBY u4 #3 17',
  'BITFIELD k SET i64 5 9223372036854775807 INCRBY i64 5 1 GET u63 5',
  'BITFIELD k OVERFLOW SAT SET u8 0 -1 INCRBY u8 0 -999 INCRBY i8 0 999 SET i8 0 -999 SET i8 0 -9223372036854775808 GET i8 0',
  'BITFIELD k OVERFLOW FAIL INCRBY u2 200 9 SET i2 0 2',
  'GET k',
  'BITFIELD_RO k GET i16 #1 OVERFLOW SAT',
]);

observed('BITFIELD errors', [
  'BITFIELD k GET u64 0',
  'BITFIELD k GET I8 0',
  'BITFIELD k GET i0 0',
  'BITFIELD k GET u8 -1',
  'BITFIELD k GET u8 #536870912',
  'BITFIELD k GET u8 #2305843009213693952',
  'BITFIELD k GET u8',
  'BITFIELD k SET u8 0 x',
  'BITFIELD k OVERFLOW nope',
  'BITFIELD k SET u8 0 1 nope',
  'BITFIELD_RO k SET u8 0 1',
  'EXISTS k',
  'RPUSH l a',
  'BITFIELD l',
]);

observed('what aborts a transaction', [
  ...whileWatched([
    'SETBIT k 0 0',
    'SETBIT k 0 0',
    'SETBIT k 0 1',
    'BITFIELD k INCRBY u8 0 0',
    'BITFIELD k OVERFLOW FAIL SET u1 99 5',
    'BITOP OR k none',
    'BITOP OR k none',
  ]),
]);
