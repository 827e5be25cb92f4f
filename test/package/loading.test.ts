// What the CommonJS build loads, and when. If a list here grows, some code has come to use a lazy chunk at its top
// level or on the path of every command: move that use into a function, or the file in scripts/build-chunks.mjs.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** The chunks and packages that each step loads in a new process, after the steps before it. */
async function loadedBy(...steps: string[]): Promise<string[]> {
  const program = `
    let keyspace, engine, redis, seen = 0;
    (async () => { for (const step of ${JSON.stringify(steps)}) {
      await eval(step);
      const files = Object.keys(require.cache).slice(seen);
      seen += files.length;
      const names = files.map((file) => /node_modules.((?:@\\w+.)?[\\w-]+)|([\\w-]+)\\.cjs$/.exec(file).slice(1).join(''));
      console.log([...new Set(names)].sort().join(' '));
    } })();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--eval', program]);
  return stdout.split('\n').slice(0, -1);
}

const START =
  "keyspace = require('keyspace-engine'); engine = keyspace.createEngine(); void (redis = engine.connect());";

test('a first GET loads the core alone, and so do SET and closing', async () => {
  expect(await loadedBy(`${START} redis.get('k')`, "redis.set('k', 'v', { ex: 1 }); engine.close()")).toEqual([
    'client engine host index',
    '',
  ]);
});

test('each feature is loaded at its first use', async () => {
  const expected = {
    "redis.hset('h', { a: 1 })": 'hashes',
    "redis.ttl('h')": 'keys',
    "redis.scan('0')": 'picking',
    'Promise.resolve(redis).then(String)': '',
    'redis.xadd': 'bundled-methods more-methods',
    "keyspace.createEngine({ config: { 'io-threads': 2 } })": 'parameters',
    "redis.call('HELLO', 3)": 'connections',
    "redis.call('EVAL', 'return 1', 0)": 'digests lua rolldown-runtime scripting',
    "redis.jsonSet('j', '$', 1)": 'json modules',
    "redis.call('TS.ADD', 't', 1, 1)": 'time-series',
    'keyspace.createCluster()': 'cluster replication slots',
    "redis.dump('h')": 'dumps',
    "keyspace.createEngine({ profile: 'redis-7.2' })": expect.stringContaining('profiles'),
  };
  expect((await loadedBy(START, ...Object.keys(expected))).slice(1)).toEqual(Object.values(expected));
});

test('serving a connection does not load every family', async () => {
  const step = `require('keyspace-engine/node').listen(engine, { port: 0 }).then(({ port }) => new Promise((done) => {
    const socket = require('node:net').connect(port, '127.0.0.1').on('data', () => {
      socket.destroy();
      done(engine.close());
    });
    socket.write('GET k\\r\\n');
  }))`;
  const loaded = (await loadedBy(START, step))[1].split(' ');
  expect(loaded).toContain('connections');
  expect(loaded.filter((name) => ['lua', 'streams', 'geo', 'json'].includes(name))).toEqual([]);
});

const DECOY = `const decoy = require('node:net').createServer().unref();
  new Promise((done) => decoy.listen(0, '127.0.0.1', done)).then(() => {
    globalThis.url = process.env.REDIS_URL = 'redis://127.0.0.1:' + decoy.address().port;
  })`;
const IOREDIS = 'redis = new keyspace(url); redis.get("k").then(() => redis.quit())';
const NODE_REDIS =
  'redis = keyspace.createClient({ url }); redis.connect().then(() => redis.get("k")).then(() => redis.close())';

// The newer clients try a subcommand that Redis lacks, and the notes say why it is unknown.
test.each([
  ['ioredis', IOREDIS, 'connections digests engine info notes routes routes2'],
  ['ioredis5', IOREDIS, 'connections digests engine info routes routes2'],
  ['redis', NODE_REDIS, 'connections engine notes routes routes2'],
  ['redis5', NODE_REDIS, 'connections engine routes routes2'],
])('through the switch, %s connects and runs a GET with no feature loaded', async (client, use, expected) => {
  const loaded = await loadedBy(DECOY, "require('keyspace-engine/register')", `keyspace = require('${client}')`, use);
  expect([loaded[1], loaded[3]]).toEqual(['host register rolldown-runtime switch', expected]);
});

test('INFO loads none of the features that it reports on, and sees them once they are used', async () => {
  const count = "require('node:assert').match(redis.call('INFO'), /number_of_cached_scripts:1/)";
  const loaded = await loadedBy(START, "redis.call('INFO')", "redis.call('SCRIPT', 'LOAD', 'return 1')", count);
  expect([loaded[1], loaded[3]]).toEqual(['connections digests info', '']);
});

test('a reset between tests loads neither clusters nor replication', async () => {
  const step = "keyspace = require('keyspace-engine/node'); keyspace.sharedEngine(); keyspace.resetSharedEngines()";
  expect((await loadedBy(step))[0]).not.toMatch(/cluster|replication|scripting|dumps|client/);
});

test('snapshots load neither Lua nor a module', async () => {
  const step = "const { snapshot, restore } = require('keyspace-engine/testing'); restore(engine, snapshot(engine))";
  expect((await loadedBy(START, step))[1]).not.toMatch(/lua|json|bloom|time-series|arrays|vector-sets/);
});

test('code that is loaded under fake timers still measures real time', async () => {
  const script = 'local start = os.clock() repeat until os.clock() > start';
  const step = `globalThis.performance = { now: () => 0 }; redis.call('EVAL', '${script}', 0)`;
  const limited = START.replace('createEngine()', 'createEngine({ scriptLimits: { steps: 1e7 } })');
  expect((await loadedBy(limited, step))[1]).toContain('lua');
});

const MOCK_FS = `globalThis.mocks = ['readFileSync', 'realpathSync'].map((name) =>
  require('node:test').mock.method(require('node:fs'), name, () => '{}'))`;
const MOCKS_ARE_UNTOUCHED = `const assert = require('node:assert');
  assert.deepEqual(mocks.map(({ mock }) => mock.callCount()), [0, 0]);
  assert.equal(require('node:fs').readFileSync('any'), '{}')`;

test('a feature loads while a test mocks fs, and the mock stays', async () => {
  const loaded = await loadedBy(START, MOCK_FS, "redis.call('EVAL', 'return 1', 0)", MOCKS_ARE_UNTOUCHED);
  expect(loaded[2]).toContain('lua');
});

test('the switch loads its engine while a test mocks fs', async () => {
  const client = "require('keyspace-engine/register'); keyspace = require('ioredis')";
  expect((await loadedBy(DECOY, client, MOCK_FS, IOREDIS, MOCKS_ARE_UNTOUCHED))[3]).toContain('engine');
});

test.each(['', '/testing', '/maintenance', '/lab'])(
  "require('keyspace-engine%s') bundles for a browser",
  async (entry) => {
    const contents = `require('keyspace-engine${entry}');
    globalThis.result = require('keyspace-engine').createEngine().connect().eval('return 1');`;
    const { outputFiles } = await build({ stdin: { contents, resolveDir: '.' }, bundle: true, write: false });
    const globals = { TextEncoder, TextDecoder, performance, crypto, setTimeout, clearTimeout, result: undefined };
    runInNewContext(outputFiles[0].text, globals);
    expect(globals.result).toBe(1);
  },
);
