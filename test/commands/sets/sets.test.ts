import { custom, type Step, scenario, shape, unordered } from '../../support/conformance.js';
import { counted, EVENTS, watched } from '../lists/observed.js';

const integers = (count: number) => Array.from({ length: count }, (_, i) => i);
const names = (count: number) => integers(count).map((i) => `m${i}`);
const encoded = (key: string, ...steps: Step[]) => steps.flatMap((step) => [step, `OBJECT ENCODING ${key}`]);
const tally = (step: Step) => custom(step, (reply) => [(reply as string[]).length, new Set(reply as string[]).size]);

scenario('members and their order', [
  'SADD s 3 -9223372036854775808 1 9223372036854775807 3 9007199254740993',
  'SMEMBERS s',
  'SISMEMBER s 9007199254740992',
  'SMISMEMBER s 1 01 x 9007199254740993',
  'SADD s __proto__ 0 ""',
  'SREM s 1 1 x',
  'SADD s 1',
  'SMEMBERS s',
  'SSCAN s 0 MATCH ? COUNT 1',
  'SCARD s',
]);

scenario('a missing key', [
  'SMEMBERS s',
  'SCARD s',
  'SREM s a',
  'SMISMEMBER s a b',
  'SPOP s',
  'SPOP s 2',
  'SRANDMEMBER s',
  'SRANDMEMBER s -2',
  'SSCAN s 0 NONSENSE',
  'SUNION s',
  'SINTERCARD 1 s',
]);

scenario('the order of errors', [
  'SET x x',
  'SADD s a',
  'SMOVE none x a',
  'SMOVE s x missing',
  'SMOVE x s a',
  'SINTER none x',
  'SDIFF none x',
  'SUNIONSTORE s s x',
  ...['-1', 'x', '1 2', '0'].map((rest) => `SPOP x ${rest}`),
  ...['-9223372036854775808', 'x', '1 2', '0'].map((rest) => `SRANDMEMBER x ${rest}`),
  ...['0 s', '2 s', '1 x LIMIT -1', '1 x LIMIT', '1 x s', '2 none x'].map((rest) => `SINTERCARD ${rest}`),
  'SSCAN x x',
  'SSCAN s 0 NOVALUES',
]);

scenario('conversion points', [
  ...encoded('a', ['SADD', 'a', ...integers(512)], 'SADD a 512', ['SREM', 'a', ...integers(512)]),
  ...encoded('b', ['SADD', 'b', ...integers(127)], 'SADD b x', 'SADD b y'),
  ...encoded('c', ['SADD', 'c', ...integers(128)], 'SADD c x'),
  ...encoded('d', ['SADD', 'd', 'x'.repeat(64)], ['SADD', 'd', 'x'.repeat(65)]),
  ...encoded('e', 'SADD e x', ['SADD', 'e', ...Array(129).fill('x')]),
  ...encoded('f', ['SADD', 'f', ...Array(600).fill(1)], 'COPY f g'),
  'OBJECT ENCODING g',
]);

scenario('algebra, and the encodings of its results', [
  'SADD ints 5 3 1 9',
  'SADD mixed x 9 3 y 7',
  ['SADD', 'big', ...names(200), 3, 9, 'x'],
  'SINTER mixed ints',
  'SINTER big mixed',
  'SUNION ints ints',
  unordered('SUNION ints none mixed'),
  unordered('SDIFF mixed ints none'),
  'SDIFF big big',
  'SINTERCARD 2 big mixed',
  'SINTERCARD 2 big big',
  'SINTERCARD 2 big big LIMIT 7',
  ...[
    'SINTERSTORE out mixed big',
    'SINTERSTORE out mixed big ints',
    'SUNIONSTORE out ints mixed',
    'SDIFFSTORE out mixed ints',
    'SDIFFSTORE out ints big',
    'SINTERSTORE out out none',
  ].flatMap((step) => [...encoded('out', step), 'SMEMBERS out']),
  ...encoded('out', 'SUNIONSTORE out big', 'SDIFFSTORE out big mixed'),
]);

scenario('random picks', [
  'SADD one x',
  'SRANDMEMBER one',
  'SRANDMEMBER one -3',
  'SRANDMEMBER one 9223372036854775807',
  'SPOP one 9223372036854775807',
  ['SADD', 's', ...names(300)],
  ...[0, 5, 200, 301].map((count) => tally(`SRANDMEMBER s ${count}`)),
  shape('SPOP s'),
  tally('SPOP s 20'),
  'SCARD s',
]);

scenario('popping nearly everything rebuilds what is left', [
  ...[names(300), integers(600), integers(300)].flatMap((members) => [
    ['SADD', 's', ...members],
    'EXPIREAT s 4102444800',
    ...encoded('s', tally(`SPOP s ${members.length - 100}`), tally('SPOP s 83'), tally('SPOP s 15')),
    'EXPIRETIME s',
    'SCARD s',
    'DEL s',
  ]),
]);

scenario(
  'events',
  [
    'sub> PSUBSCRIBE __keyevent*',
    'SADD s a',
    'SADD s a',
    'SMOVE s s a',
    'SMOVE s t a',
    'SADD s a',
    'SMOVE s t a',
    'SET out x',
    'SUNIONSTORE out t none',
    'SDIFFSTORE out t t',
    'SINTERSTORE out t',
    'SPOP out',
    'SPOP t 5',
  ],
  EVENTS,
);

scenario('what WATCH sees', [
  'SADD s a b',
  'SADD t a c',
  ...['SADD s a', 'SREM s x', 'SPOP s 0', 'SMOVE t s a', 'SMOVE s s a', 'SMOVE t s c', 'SINTERSTORE s s'].flatMap(
    (step) => watched('s', step),
  ),
  ...watched('none', 'SINTERSTORE none t'),
]);

scenario('hits and misses', [
  'SADD s a',
  ...[
    'SCARD s',
    'SMEMBERS none',
    'SINTER none s',
    'SUNIONSTORE out s none',
    'SINTERSTORE out s s',
    'SDIFFSTORE out s',
    'SINTERCARD 2 s none',
    'SMOVE s out a',
    'SPOP out',
  ].flatMap(counted),
]);
