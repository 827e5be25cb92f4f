import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCluster, createEngine } from '../../../src/index.js';
import { IN_PROCESS, SERVE_ONLY, UNSUPPORTED } from '../../../src/server/config/refusals.js';
import { PARAMETERS } from '../../../src/settings/settings.js';

test('createEngine takes names in any case, aliases, units, numbers and booleans', () => {
  const config = {
    MaxMemory: '1MB',
    'hash-max-ziplist-entries': 4,
    activerehashing: false,
    databases: 2,
    masteruser: 'é',
  };
  expect(
    createEngine({ config })
      .connect()
      .configGet('maxmemory', 'hash-max-listpack-e*', 'activere*', 'databases', 'masteruser'),
  ).toEqual({
    maxmemory: '1048576',
    'hash-max-listpack-entries': '4',
    activerehashing: 'no',
    databases: '2',
    masteruser: 'é',
  });
});

test.each([
  [{ nope: 1 }, "Unknown config parameter 'nope'"],
  [{ hz: 'fast' }, `Config parameter 'hz' cannot be "fast": argument couldn't be parsed into an integer`],
  [{ databases: 1e9 }, 'argument must be between 1 and 65536 inclusive'],
  [{ hz: null }, "Config parameter 'hz' must be a string, a number or a boolean"],
  [{ replicaof: 'primary' }, 'it takes a host and a port'],
  [{ unixsocketperm: 888 }, 'octal'],
  [new Map([['hz', 1]]), 'config must be an object'],
])('createEngine refuses %o', (config, message) => {
  expect(() => createEngine({ config: config as never })).toThrow(message);
});

test('no client can say where a file goes', () => {
  const redis = createEngine().connect();
  expect(() => redis.configSet({ dir: 'elsewhere' })).toThrow("can't set protected config");
  expect(() => redis.configSet({ dbfilename: 'other.rdb' })).toThrow("can't set protected config");
});

const NEGLECTED = {
  aclfile: 'users.acl',
  'busy-reply-threshold': 4999,
  'cluster-compatibility-sample-ratio': 1,
  'cluster-config-file': 'nodes-7000.conf',
  'cluster-slot-stats-enabled': 'cpu',
  daemonize: true,
  dbfilename: 'shop.rdb',
  dir: 'data',
  'enable-module-command': 'local',
  'enable-protected-configs': 'yes',
  'key-memory-histograms': true,
  'locale-collate': 'de_DE.UTF-8',
  logfile: 'redis.log',
  'maxmemory-clients': '10%',
  'oom-score-adj': 'yes',
  pidfile: 'redis.pid',
  'shutdown-on-sigint': 'force save',
  'shutdown-on-sigterm': 'save',
  'socket-mark-id': 1,
  supervised: 'systemd',
  'syslog-enabled': true,
};

test('each refusal has a case below', () => {
  expect(Object.keys(NEGLECTED)).toEqual(Object.keys(IN_PROCESS).sort());
});

test.each(Object.entries(NEGLECTED))(
  '%s %s would do nothing, so it is refused and the default is taken',
  (name, value) => {
    const [, reason] = IN_PROCESS[name];
    expect(() => createEngine({ config: { [name]: value } })).toThrow(reason);
    const redis = createEngine().connect();
    const before = redis.configGet(name);
    const isFixed = PARAMETERS.get(name).lock !== undefined;
    expect(() => redis.configSet({ hz: 20, [name]: value })).toThrow(isFixed ? "can't set" : reason);
    expect(redis.configGet(name, 'hz')).toEqual({ ...before, hz: '10' });
    expect(createEngine({ config: before }).connect().configGet(name)).toEqual(before);
  },
);

test('a certificate cannot be changed by a client', () => {
  expect(() => createEngine().connect().configSet({ 'tls-cert-file': 'a.crt' })).toThrow("can't set immutable config");
});

test("CLUSTER NODES gives the announced bus port, and a cluster's first node the given port", () => {
  const cluster = createCluster({ masters: 2, config: { port: 6500, 'cluster-announce-bus-port': 1234 } });
  expect(
    cluster
      .connect()
      .call('CLUSTER', 'NODES')
      .match(/:\d+@\d+/g),
  ).toEqual([':6500@1234', ':7001@1234']);
});

test('engines share no settings', () => {
  createEngine().connect().configSet({ save: '1 1', 'client-output-buffer-limit': 'normal 1 1 1' });
  expect(createEngine().connect().configGet('save', 'client-output*')).toEqual({
    save: '',
    'client-output-buffer-limit': expect.stringMatching(/^normal 0 0 0 /),
  });
});

test('services hear of a change once all of its values are in place, and not of a refused one', () => {
  const engine = createEngine();
  const heard: unknown[] = [];
  engine.server.config.changed.add((name) => heard.push([name, engine.server.settings.hz]));
  engine.connect().configSet({ 'LUA-time-limit': 0, hz: 20 });
  expect(() => engine.connect().configSet({ hz: 30, timeout: -1 })).toThrow('timeout');
  expect(heard).toEqual([
    ['busy-reply-threshold', 20],
    ['hz', 20],
  ]);
});

test('docs/configuration.md lists each parameter under the right heading, and states true defaults', () => {
  const page = readFileSync(new URL('../../../docs/configuration.md', import.meta.url), 'utf8');
  const section = (title: string): string => page.split(`## ${title}\n`)[1].split('\n## ')[0];
  const namesIn = (title: string): string[] =>
    Array.from(section(title).matchAll(/`([a-z_-]+)`/g), ([, name]) => name).sort();
  const parameters = [...new Set(PARAMETERS.values())];
  const { config } = createEngine().server;
  const rowsIn = (title: string) => Array.from(section(title).matchAll(/^\| `([a-z-]+)` +\| (?:`(.*?)`)?/gm));

  const listedIn = (title: string): string[] =>
    section(title)
      .match(/^(?:- | {2}).*/gm)!
      .join()
      .match(/(?<=`)[a-z-]+(?=`)/g)!;

  expect(['Parameters that take effect', 'Listening', 'For `keyspace serve` alone'].flatMap(listedIn).sort()).toEqual(
    parameters.flatMap(({ name, isInert }) => (isInert ? [] : name)).sort(),
  );
  expect(rowsIn("Defaults that differ from Redis's").map(([, name, value = '']) => [name, value])).toEqual(
    ['bind', 'dir', 'enable-debug-command', 'save'].map((name) => [name, config.get(name)]),
  );
  const refused = rowsIn('Values that are refused').map(([, name]) => name);
  expect(refused.sort()).toEqual([...Object.keys(UNSUPPORTED), 'supervised'].sort());
  expect(listedIn('For `keyspace serve` alone')).toEqual(
    expect.arrayContaining(Object.keys(SERVE_ONLY).filter((name) => name !== 'supervised')),
  );
  expect(namesIn('Parameters that do nothing')).toEqual(
    parameters
      .filter(({ name, isInert }) => isInert && !refused.includes(name))
      .map(({ name }) => name)
      .sort(),
  );
});
