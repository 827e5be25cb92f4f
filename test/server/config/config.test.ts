import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createEngine } from '../../../src/index.js';
import { ALIASES, IMMUTABLE, PARAMETERS, PROTECTED } from '../../../src/server/config/parameters.js';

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
  [{ replicaof: 'primary 6379' }, 'replication is not supported'],
  [{ aclfile: 'users.acl' }, 'an ACL file is not supported'],
  [new Map([['hz', 1]]), 'config must be an object'],
])('createEngine refuses %o', (config, message) => {
  expect(() => createEngine({ config: config as never })).toThrow(message);
});

test('no client can say where a file goes, whatever the engine was made with', () => {
  const redis = createEngine({ config: { 'enable-protected-configs': 'yes' } }).connect();
  expect(() => redis.configSet({ dir: 'elsewhere' })).toThrow("can't set protected config");
  expect(() => redis.configSet({ dbfilename: 'other.rdb' })).toThrow("can't set protected config");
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
  engine.connect().configSet({ 'LUA-time-limit': 1, hz: 20 });
  expect(() => engine.connect().configSet({ hz: 30, timeout: -1 })).toThrow('timeout');
  expect(heard).toEqual([
    ['busy-reply-threshold', 20],
    ['hz', 20],
  ]);
});

test('docs/configuration.md lists each parameter under the right heading, with its default', () => {
  const page = readFileSync(new URL('../../../docs/configuration.md', import.meta.url), 'utf8');
  const section = (title: string): string => page.split(`## ${title}\n`)[1].split('\n## ')[0];
  const namesIn = (title: string): string[] =>
    Array.from(section(title).matchAll(/`([a-z-]+)`/g), ([, name]) => name).sort();
  const parameters = [...new Set(PARAMETERS.values())];
  const { config } = createEngine().server;
  // The server only stores the protected ones, but `keyspace serve` acts on them.
  const isInert = ({ name, inertDefault }) => inertDefault !== undefined && !PROTECTED.has(name);

  const rows = Array.from(section('Parameters that take effect').matchAll(/^\| `([a-z-]+)` +\| (?:`(.*?)`)?/gm));
  expect(Object.fromEntries(rows.map(([, name, value = '']) => [name, value]))).toEqual(
    Object.fromEntries(parameters.filter((p) => !isInert(p)).map(({ name }) => [name, config.get(name)])),
  );
  expect(namesIn('Inert parameters')).toEqual(
    parameters
      .filter(isInert)
      .map(({ name }) => name)
      .sort(),
  );
  expect(namesIn('Older names')).toEqual(Object.keys(ALIASES).sort());
  expect(namesIn('Fixed at the start')).toEqual([...IMMUTABLE, 'dir', 'dbfilename'].sort());
});
