import { type Grammar, many, pick, shape, timed, unordered, unorderedPairs, verbatim, weighted } from '../grammar.js';

export default {
  words: {
    fields: many((i) => [`f${i}`, String(i)]),
    condition: pick(['NX', 'XX', 'GT', 'LT']),
    // Fixed far deadlines, so that the order of a listpackex never depends on the clock.
    fieldtime: pick(
      [4102444800, 4102444801, 4102444900],
      [0, 1, -1, 70368744177, 70368744178, 'x', '9223372036854775807'],
    ),
    fieldms: pick([4102444800000, 4102444800001, 4102444900500], [0, 1, -1, 70368744177663, 70368744177664, '']),
    picks: pick([0, 1, 2, 5, -1, -3], ['x', 1000, '9223372036854775807', '-9223372036854775808']),
  },
  creates: ['HSET key (member value)...', 'HSETEX key EXAT fieldtime FIELDS #(member value)'],
  smallConfig: { 'hash-max-listpack-entries': 3, 'hash-max-listpack-value': 8 },
  rules: [
    weighted(3, '(HSET|HMSET) key (member value)...'),
    weighted(0.2, 'HSET key fields'),
    'HSETNX key member value',
    '(HGET|HEXISTS|HSTRLEN) key member',
    '(HMGET|HDEL) key member...',
    'HLEN key',
    unordered('(HKEYS|HVALS) key'),
    unorderedPairs('HGETALL key'),
    'HINCRBY key member int',
    'HINCRBYFLOAT key member float',
    verbatim(shape('HRANDFIELD key [picks [WITHVALUES|junk]]')),
    verbatim(unorderedPairs('HSCAN key 0 [MATCH pattern] COUNT (10000|10000|0) [TYPE HASH]')),
    verbatim(unordered('HSCAN key 0 [MATCH pattern] COUNT 10000 NOVALUES')),
    'HEXPIREAT key fieldtime [condition] FIELDS #member [condition]',
    'HPEXPIREAT key fieldms [condition] FIELDS #member',
    verbatim('(HEXPIRE|HPEXPIRE) key (0|-1|X|99999999999999999) [condition] FIELDS #member'),
    verbatim('(HEXPIRE|HPEXPIRE) key 1000000 [condition] FIELDS 1 member ; DEL $1'),
    timed('HTTL key FIELDS #member', 'seconds'),
    timed('HPTTL key FIELDS #member', 'milliseconds'),
    '(HEXPIRETIME|HPEXPIRETIME|HPERSIST|HGETDEL) key FIELDS #member',
    'HGETEX key [EXAT fieldtime|PXAT fieldms|PERSIST] FIELDS #member [PERSIST]',
    'HSETEX key [FNX|FXX] [EXAT fieldtime|PXAT fieldms|KEEPTTL] FIELDS #(member value) [FXX]',
  ],
} satisfies Grammar;
