import { custom, scenario } from '../../support/conformance.js';

const EVERY_COMMAND = [
  'XADD s 1 f v',
  'XADD s 2 f v',
  'XADD s 3 f v',
  'XADD s 4 f v',
  'XADD s 5 f v',
  'XADD s MAXLEN 5 9999999999999 f v',
  'XADD s IDMP p i * f v',
  'XADD s IDMP p i * f v',
  'XIDMPRECORD s p j 9999999999999',
  'XCFGSET s IDMP-MAXSIZE 5',
  'XLEN s',
  'XRANGE s - 2',
  'XREVRANGE s 2 -',
  'XREAD COUNT 1 STREAMS s 0',
  'XGROUP CREATE s g 0',
  'XGROUP SETID s g 0',
  'XGROUP CREATECONSUMER s g a',
  'XREADGROUP GROUP g b COUNT 4 STREAMS s >',
  'XCLAIM s g c 0 2',
  'XAUTOCLAIM s g d 0 0 JUSTID',
  'XNACK s g FAIL IDS 1 2',
  'XPENDING s g',
  'XACK s g 2',
  'XACKDEL s g IDS 1 3',
  'XACKDEL s g IDS 1 3',
  'XDELEX s IDS 1 4',
  'XDELEX s DELREF IDS 1 4',
  'XDEL s 5',
  'XDEL s 5',
  'XTRIM s MAXLEN 2',
  'XTRIM s MAXLEN 2',
  'XSETID s 9999999999999-5',
  'XINFO GROUPS s',
  'XGROUP DELCONSUMER s g a',
  'XGROUP DESTROY s g',
];
const ON_A_MISSING_KEY = EVERY_COMMAND.filter((step) => !step.startsWith('XADD')).concat('XADD s NOMKSTREAM * f v');
const LOOKUPS = custom('INFO stats', (info) => info.match(/keyspace_(hits|misses):\d+/g));

scenario(
  'keyspace events',
  ['sub> PSUBSCRIBE *', ...ON_A_MISSING_KEY, ...EVERY_COMMAND, 'XGROUP CREATE t g $ MKSTREAM'],
  { config: { 'notify-keyspace-events': 'EAmn' }, protocols: [2] },
);

scenario(
  'which commands trip WATCH',
  [...EVERY_COMMAND.flatMap((step) => ['w> WATCH s', step, 'w> MULTI', 'w> EXEC'])],
  { protocols: [2] },
);

scenario('hits and misses', [...[...ON_A_MISSING_KEY, ...EVERY_COMMAND].flatMap((step) => [step, LOOKUPS])], {
  protocols: [2],
});

scenario('the wrong type', ['SET s x', ...EVERY_COMMAND], { protocols: [2] });
