import { type Grammar, many, pick, weighted } from '../grammar.js';

export default {
  words: {
    end: pick(['LEFT', 'RIGHT'], ['left', 'UP', '']),
    element: pick(['v', 'w', 1, 2], ['', '01', '\xff\0', 'x'.repeat(3000), 'y'.repeat(4200), 'z'.repeat(8200)]),
    // Items of 10 bytes fill a listpack at 682, and go back into one at 340.
    elements: many((i) => [`item${String(i).padStart(6, '0')}`], [339, 341, 681, 682, 683, 1400]),
    amount: pick([1, 2, 3, 340, 342, 682], [0, -1, 'x', '9223372036854775807']),
  },
  smallConfig: { 'list-max-listpack-size': '4' },
  creates: ['RPUSH key element... value...'],
  rules: [
    weighted(3, '(LPUSH|RPUSH) key (element|value)...'),
    weighted(0.4, '(LPUSH|RPUSH) key elements'),
    '(LPUSHX|RPUSHX) key element...',
    weighted(2, '(LPOP|RPOP) key [count|amount]'),
    'LMPOP #key end [COUNT (count|amount)]',
    'LMOVE key key end end',
    'RPOPLPUSH key key',
    weighted(0.5, '(BLPOP|BRPOP) key... timeout'),
    weighted(0.5, 'BLMPOP timeout #key end [COUNT count]'),
    weighted(0.5, 'BLMOVE key key end end timeout'),
    weighted(0.3, 'BRPOPLPUSH key key timeout'),
    'LLEN key',
    'LINDEX key index',
    'LRANGE key index index',
    'LPOS key element [RANK int] [COUNT count] [MAXLEN count]',
    weighted(3, "LINSERT key (BEFORE|AFTER) (element|'item000300') element"),
    weighted(2, 'LSET key index element'),
    'LREM key int element',
    'LTRIM key index (index|amount)',
    weighted(2, 'OBJECT ENCODING key'),
    weighted(0.3, 'RENAME key key'),
  ],
} satisfies Grammar;
