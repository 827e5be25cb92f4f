import { type Grammar, weighted } from '../grammar.js';

export default {
  rules: [
    weighted(2, 'MULTI'),
    weighted(3, 'EXEC'),
    weighted(3, 'WATCH key...'),
    weighted(2, 'MULTI ; GET key ; EXEC'),
    'DISCARD',
    'UNWATCH',
    'SET key value [NX|XX]',
    'INCR key',
    'DEL key',
    'EXPIREAT key unixtime',
    'PERSIST key',
    'RENAME key key',
    'MOVE key db',
    'SELECT db',
    weighted(0.3, 'SWAPDB db db'),
    weighted(0.3, 'FLUSHDB|FLUSHALL'),
    weighted(0.2, 'RESET|NOSUCH'),
  ],
} satisfies Grammar;
