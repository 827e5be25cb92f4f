import { compared, scenario, seenBy, waitFor } from '../../support/conformance.js';
import { entries, hideTimes, timeless } from './helpers.js';

scenario('XREAD waits for an entry after the id it began with', [
  'XADD s 5 f v',
  'a> XREAD BLOCK 0 STREAMS t s $ $',
  'b> XREAD BLOCK 0 STREAMS s 6',
  'XADD s 6 f v',
  'XADD s 7 f v',
  'a> XREAD BLOCK 0 STREAMS s $',
  'DEL s',
  'SET s x',
  'DEL s',
  'XADD s 1 f v',
  'XADD s MAXLEN 0 8 f v',
  'XADD s 9 f v',
  'a> XREAD BLOCK 0 STREAMS new +',
  'MULTI',
  'XADD new 1 f v',
  'XADD new 2 f v',
  'EXEC',
  'a> XREAD BLOCK 0 STREAMS renamed 0',
  'RENAME new renamed',
]);

scenario('timeouts and transactions', [
  'XGROUP CREATE s g $ MKSTREAM',
  waitFor('XREAD BLOCK 10 STREAMS s $'),
  waitFor('XREADGROUP GROUP g c BLOCK 10 STREAMS s >'),
  'XREADGROUP GROUP g c BLOCK 0 STREAMS s 0',
  'MULTI',
  'XREAD BLOCK 0 STREAMS s $',
  'XREADGROUP GROUP g c BLOCK 0 STREAMS s >',
  'EXEC',
]);

scenario(
  'consumers of a group are served in turn',
  timeless([
    'XGROUP CREATE s g $ MKSTREAM',
    'a> XREADGROUP GROUP g a BLOCK 0 STREAMS s >',
    'b> XREADGROUP GROUP g b BLOCK 0 STREAMS s >',
    'XGROUP DELCONSUMER s g b',
    'XADD s 1 f v',
    'XGROUP SETID s g 0',
    'XADD s 2 f v',
    'XPENDING s g',
  ]),
);

scenario('XREADGROUP fails when its stream or group goes', [
  ...['DEL s', 'SET s x', 'XGROUP DESTROY s g', 'RENAME s t', 'FLUSHALL', 'SWAPDB 0 1'].flatMap((step) => [
    'FLUSHALL',
    'XGROUP CREATE s g $ MKSTREAM',
    'a> XREADGROUP GROUP g c BLOCK 0 STREAMS s >',
    step,
  ]),
  'FLUSHALL',
  'XGROUP CREATE s g $ MKSTREAM',
  'a> XREADGROUP GROUP g c BLOCK 0 STREAMS s >',
  waitFor('PEXPIRE s 50', { main: 1, a: 1 }),
]);

scenario(
  'a blocked CLAIM wakes for a released or idle entry',
  timeless([
    ...entries(1),
    'XGROUP CREATE s g 0',
    'XREADGROUP GROUP g c STREAMS s >',
    'a> XREADGROUP GROUP g a BLOCK 0 CLAIM 500000 STREAMS s >',
    seenBy('a', compared('XNACK s g FAIL IDS 1 1', 'timeless', hideTimes)),
    waitFor('XREADGROUP GROUP g b BLOCK 0 CLAIM 100 STREAMS s >'),
  ]),
);

scenario(
  'readers sleep through changes that add nothing',
  [
    ...entries(3),
    'XGROUP CREATE s g $',
    'a> XREADGROUP GROUP g c BLOCK 0 STREAMS s >',
    'b> XREAD BLOCK 0 STREAMS s missing $ 0',
    'sub> SUBSCRIBE __keyevent@0__:keymiss',
    'XGROUP SETID s g 0',
    'XDEL s 1',
    'XTRIM s MAXLEN 1',
    'EXPIRE s 10000',
    'XADD s 4 f v',
  ],
  { config: { 'notify-keyspace-events': 'Em' } },
);
