import { type Grammar, neverQueued, pick, shape, timed, unordered, verbatim, weighted } from '../grammar.js';

export default {
  words: {
    type: pick(['string', 'list', 'hash', 'set', 'zset', 'stream'], ['STRING', 'none', '']),
    condition: pick(['NX', 'XX', 'GT', 'LT']),
    start: pick([0], ['00', '+0', '-0', ' 0', '', 'x', -1, '0 ', '18446744073709551616']),
  },
  creates: ['SET key value [EXAT unixtime]'],
  rules: [
    '(DEL|UNLINK) key...',
    '(EXISTS|TOUCH) key...',
    'TYPE key',
    '(RENAME|RENAMENX) key key',
    'COPY key key [DB db] [REPLACE]',
    'MOVE key db',
    'SELECT db',
    'DBSIZE',
    weighted(0.3, 'SWAPDB db db'),
    weighted(0.2, '(FLUSHDB|FLUSHALL) [SYNC|ASYNC]'),
    'EXPIRE key seconds [condition [condition]]',
    'PEXPIRE key milliseconds [condition]',
    'EXPIREAT key unixtime [condition [condition]]',
    'PEXPIREAT key unixms [condition]',
    'PERSIST key',
    timed('(TTL|EXPIRETIME) key', 'seconds'),
    timed('(PTTL|PEXPIRETIME) key', 'milliseconds'),
    'OBJECT (ENCODING|FREQ) key',
    // Inside EXEC, Redis also counts the queued command that holds the value.
    neverQueued('OBJECT REFCOUNT key'),
    timed('OBJECT IDLETIME key', 'seconds'),
    shape('RANDOMKEY'),
    unordered('KEYS pattern'),
    // One page holds every key, so the cursor is 0 on both sides.
    verbatim(unordered('SCAN start [MATCH pattern] COUNT (1000|1000|1000|0|-1) [TYPE type] [NOVALUES|MATCH|COUNT 99]')),
  ],
} satisfies Grammar;
