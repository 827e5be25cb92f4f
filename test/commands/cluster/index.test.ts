import { idOf } from '../../support/cluster-target.js';
import { custom, masked, scenario, shape, sleep, unordered } from '../../support/conformance.js';

const [A, B, C] = [idOf('a'), idOf('b'), idOf('c')];
const info = custom('CLUSTER INFO', (text) => String(text).split('\r\n').slice(0, 9));
/** Without the bus ports and the times of the last ping and pong. */
const nodes = (from: string) =>
  custom(`${from}> CLUSTER NODES`, (text) =>
    String(text)
      .replace(/@\d+|(?<= - )\d+ \d+ /g, '')
      .split('\n')
      .sort(),
  );

scenario('outside cluster mode', [
  ...['INFO', 'SLOTS', 'SHARDS', 'NODES', 'MYID', 'MYSHARDID', 'HELP', 'BUMPEPOCH', 'NOPE', 'KEYSLOT', 'KEYSLOT a'].map(
    (words) => `CLUSTER ${words}`,
  ),
  'CLUSTER',
  'CLUSTER COUNTKEYSINSLOT x',
  'CLUSTER GETKEYSINSLOT 1 1',
  'CLUSTER SETSLOT 1 STABLE',
  'CLUSTER ADDSLOTS 1',
  'CLUSTER DELSLOTSRANGE 1 2 3',
  'CLUSTER REPLICAS x',
  'ASKING',
  'READONLY',
  'READWRITE',
  ['EVAL', '#!lua flags=no-cluster\nreturn 1', 0],
]);

scenario(
  'describing the cluster',
  [
    info,
    shape('CLUSTER INFO'),
    nodes('a'),
    'CLUSTER MYID',
    'c> CLUSTER MYID',
    masked('CLUSTER MYSHARDID', /^[0-9a-f]{40}$/),
    'CLUSTER SLOTS',
    unordered('CLUSTER SHARDS'),
    `CLUSTER REPLICAS ${B}`,
    'CLUSTER SLAVES nobody',
    `CLUSTER SETSLOT 7 MIGRATING ${B}`,
    `CLUSTER SETSLOT 16000 IMPORTING ${C}`,
    `b> CLUSTER SETSLOT 7 IMPORTING ${A}`,
    nodes('a'),
    nodes('b'),
    `b> CLUSTER SETSLOT 7 NODE ${B}`,
    sleep(400),
    nodes('a'),
    `CLUSTER SETSLOT 7 NODE ${B}`,
    'CLUSTER SETSLOT 16000 STABLE',
    nodes('a'),
    info,
    'CLUSTER SLOTS',
    unordered('CLUSTER SHARDS'),
    'b> CLUSTER BUMPEPOCH',
    'CLUSTER BUMPEPOCH',
  ],
  { cluster: true },
);

scenario(
  'host names',
  [
    nodes('a'),
    'CLUSTER SLOTS',
    unordered('CLUSTER SHARDS'),
    ...['hostname', 'unknown-endpoint'].flatMap((type) => [
      `CONFIG SET cluster-preferred-endpoint-type ${type}`,
      'CLUSTER SLOTS',
      unordered('CLUSTER SHARDS'),
      'GET a',
    ]),
  ],
  { cluster: true, config: { 'cluster-announce-hostname': 'redis.invalid' } },
);

scenario(
  'bad arguments',
  [
    'CLUSTER KEYSLOT {user}:1',
    'MSET b 1 {b}2 2',
    ...['3300', '15495', '16384', '-1', 'x', '01'].map((slot) => `CLUSTER COUNTKEYSINSLOT ${slot}`),
    ...['3300 0', '1 5', '16384 1', '3300 -1', 'x 1', '-1 x'].map((words) => `CLUSTER GETKEYSINSLOT ${words}`),
    shape('CLUSTER GETKEYSINSLOT 3300 1'),
    unordered('CLUSTER GETKEYSINSLOT 3300 9223372036854775807'),
    ...[
      ...['x STABLE', '16384 STABLE', '-1 nope', '1 nope', '1 stable', '1 STABLE x', '1 NODE', '1 MIGRATING'],
      ...[
        '1 MIGRATING nobody',
        '9000 MIGRATING nobody',
        '1 IMPORTING nobody',
        '9000 IMPORTING nobody',
        '1 NODE nobody',
      ],
      ...[`1 MIGRATING ${A}`, `9000 IMPORTING ${A}`, `3300 NODE ${B}`, `3300 NODE ${A}`, `1 NODE ${A} x`],
    ].map((words) => `CLUSTER SETSLOT ${words}`),
    ...['1', '9000', 'x', '1 x', '16384'].map((words) => `CLUSTER ADDSLOTS ${words}`),
    ...['1 1', '1 x'].map((words) => `CLUSTER DELSLOTS ${words}`),
    ...['1 2 3', '2 1', '1 2 2 3', '1 2 x 3'].map((words) => `CLUSTER DELSLOTSRANGE ${words}`),
    ...['1 2 3', '1 2 x 3', '1 2 4 3'].map((words) => `CLUSTER ADDSLOTSRANGE ${words}`),
  ],
  { cluster: true, protocols: [2] },
);

scenario(
  'a lone node has no slots until it is given some',
  [
    info,
    'GET b',
    'MGET a b',
    'CLUSTER SLOTS',
    'CLUSTER ADDSLOTS 3300',
    'GET b',
    'CLUSTER ADDSLOTSRANGE 0 3299 3301 16383',
    // Redis keeps a new master out of service for its first two seconds.
    sleep(2500),
    info,
    'SET b 1',
    'CLUSTER DELSLOTS 3300 3301',
    'CLUSTER DELSLOTS 3300',
    sleep(250),
    'GET b',
    'GET a',
    'KEYS *',
    'KEYS {b}*',
    'SCAN 0',
    'DBSIZE',
    'RANDOMKEY',
    'CLUSTER COUNTKEYSINSLOT 3300',
    'CLUSTER GETKEYSINSLOT 3300 1',
    'CONFIG SET cluster-require-full-coverage no',
    sleep(250),
    'GET a',
    'SET a 1',
    'SET bar 1',
    'KEYS *',
    'SCAN 3300 COUNT 100',
    'SCAN 0 MATCH {b}*',
    'SCAN 0 MATCH b',
    'DEL a',
    ...Array(8).fill('RANDOMKEY'),
    'CLUSTER ADDSLOTS 3300',
    'GET b',
  ],
  { protocols: [2], config: { 'cluster-enabled': 'yes' } },
);
