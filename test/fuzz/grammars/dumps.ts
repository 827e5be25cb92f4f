import { type Grammar, pick, verbatim, weighted } from '../grammar.js';

export default {
  words: {
    // A payload holds times and the order of tables, so each server restores its own.
    copying: pick([
      "local dumped = redis.call('DUMP', KEYS[1]) return dumped and redis.pcall('RESTORE', KEYS[2], ARGV[1], dumped, unpack(ARGV, 2))",
    ]),
  },
  rules: [
    weighted(5, verbatim('EVAL copying 2 key key 0 [REPLACE]')),
    verbatim('EVAL copying 2 key key milliseconds [REPLACE] [IDLETIME 0|FREQ int]'),
    verbatim('EVAL copying 2 key key unixms ABSTTL [REPLACE]'),
    'RESTORE key int junk [REPLACE] [ABSTTL] [IDLETIME int] [FREQ int]',
    verbatim('DEBUG RELOAD'),
  ],
} satisfies Grammar;
