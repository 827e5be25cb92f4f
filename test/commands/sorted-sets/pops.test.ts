import { disconnect, scenario, waitFor } from '../../support/conformance.js';
import { inBothEncodings, numbered } from './encodings.js';

inBothEncodings('popping', [
  `ZADD z ${numbered(12)}`,
  'ZPOPMIN z',
  'ZPOPMAX z',
  'ZPOPMIN z 1',
  'ZPOPMAX z 2',
  'ZPOPMIN z 0',
  'ZPOPMIN none',
  'ZPOPMIN none 1',
  'ZMPOP 2 none z MIN',
  'ZMPOP 1 z max COUNT 2',
  'ZMPOP 1 none MIN',
  'BZPOPMIN none z 0',
  'BZPOPMAX z 0',
  'BZMPOP 0 1 z MAX COUNT 9223372036854775807',
  'EXISTS z',
]);

scenario('the order of errors', [
  'SET s x',
  'ZPOPMIN s -1',
  'ZPOPMIN s x',
  'ZPOPMIN s x 1',
  'ZPOPMIN s 0',
  'ZMPOP 0 s MIN',
  'ZMPOP 2 s MIN',
  'ZMPOP 1 s LEFT',
  'ZMPOP 1 s MIN COUNT 0',
  'ZMPOP 1 s MIN COUNT 1 COUNT 1',
  'ZMPOP 2 none s MIN',
  'BZMPOP x 0 s MIN',
  'BZMPOP x 1 s MIN',
  'BZPOPMIN s -1',
  'BZPOPMIN none s 0',
]);

scenario('waiters are served in turn', [
  'first> BZPOPMIN a b 0',
  'second> BZMPOP 0 1 b MAX COUNT 2',
  'third> BZPOPMAX b 0',
  'fourth> BZPOPMAX b 0',
  'RPUSH a wrong',
  'ZADD b 1 w 2 x 3 y',
  disconnect('third'),
  'ZADD c 1 v 2 w',
  'ZUNIONSTORE b 1 c',
  'ZRANGE b 0 -1',
]);

scenario('timeouts, and no waiting inside MULTI', [
  waitFor('BZPOPMIN z 0.01'),
  waitFor('BZMPOP 0.01 1 z MIN'),
  'MULTI',
  'BZPOPMAX z 0',
  'BZMPOP 0 1 z MIN',
  'EXEC',
]);

scenario('a store over another type wakes nobody', [
  'waiter> BZPOPMIN c 0',
  'ZINCRBY a 1 m',
  'SET c v',
  'ZUNIONSTORE c 2 a a',
  'ZADD c 2 n',
  'ZCARD c',
  'RENAME a c',
]);
