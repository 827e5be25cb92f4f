import { type Grammar, pick, unordered, verbatim, weighted } from '../grammar.js';

export default {
  words: {
    channel: pick(['c', 'd', 'cd'], ['', '__proto__', '\xff\0', '*', '__keyevent@0__:del']),
    // No channel matches two of these, since the order of a client's messages would then be a hash table's.
    glob: pick(['c*', '[d-e]'], ['', '\xff?', '\\*']),
  },
  rules: [
    '(SUBSCRIBE|SSUBSCRIBE) channel...',
    verbatim('PSUBSCRIBE glob...'),
    weighted(2, '(UNSUBSCRIBE|SUNSUBSCRIBE) channel...'),
    'PUNSUBSCRIBE glob...',
    weighted(0.1, 'UNSUBSCRIBE|PUNSUBSCRIBE|SUNSUBSCRIBE'),
    weighted(5, '(PUBLISH|SPUBLISH) channel value'),
    unordered('PUBSUB (CHANNELS|SHARDCHANNELS) [pattern]'),
    'PUBSUB (NUMSUB|SHARDNUMSUB) [channel...]',
    'PUBSUB NUMPAT',
    'PING [value]',
    'DEL key',
    'RESET',
  ],
} satisfies Grammar;
