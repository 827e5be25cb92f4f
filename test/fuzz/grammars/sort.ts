import { type Grammar, pick, verbatim, weighted } from '../grammar.js';

export default {
  words: {
    id: pick([1, 2, 3, 4, 10], ['', 'x', '1.0', ' 2', '1\0b', '1\0a', '-0']),
    list: pick(['l1', 'l2']),
    weightkey: pick(['w1', 'w2', 'w3', 'w10'], ['w', 'wx']),
    hashkey: pick(['h1', 'h2', 'h3', 'w4']),
    lookup: pick(
      ['w*', 'h*->f', '#', 'nosort'],
      ['*', 'h*->', 'h*', 'w*->f', 'h->f*', 'w**', '#\0', 'w\0*', 'h*->g', ''],
    ),
    order: pick(['ASC', 'DESC', 'ALPHA']),
  },
  smallConfig: { 'list-max-listpack-size': '4' },
  creates: ['RPUSH key id... id...'],
  rules: [
    weighted(2, 'RPUSH (key|list) (id|float)...'),
    'RPUSH list id... id...',
    'SADD key id...',
    'ZADD key (1|2|3) id (1|2|3) id',
    weighted(2, 'SET weightkey (float|id)'),
    "HSET hashkey 'f' (float|id)",
    weighted(3, "(SORT|SORT_RO) key [BY 'nosort'] [LIMIT int int] [(GET lookup)...] [order...] [STORE key]"),
    // Redis reads the weights of a sorted set in hash-table order, which shows in `keymiss` events; so BY gets a list.
    verbatim(weighted(3, '(SORT|SORT_RO) list BY lookup [(GET lookup)...] [order...] [STORE key]')),
    verbatim('SORT list BY lookup LIMIT int int [order...] [STORE key]'),
    'OBJECT ENCODING key',
  ],
} satisfies Grammar;
