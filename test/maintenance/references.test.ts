import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { audit } from '../../src/maintenance/index.js';
import { recordHistory } from '../../src/testing/index.js';
import { brief, family, names, onEveryServer, TWO_CLIENTS } from './setups.js';

const USERS = family('user');

function indexed(type, key, fields = {}) {
  const references = { key, everyKeyOf: 'user' };
  return { policy: { families: [family('index', { type, references, ...fields }), USERS] } };
}

onEveryServer((site) => {
  const ids = names('', 1500);
  test.each([
    ['set', 'user:<member>', ['SADD', ...ids]],
    ['zset', 'user:<member>', ['ZADD', ...ids.flatMap((id) => [7, id])]],
    ['list', '<member>', ['RPUSH', ...ids.map((id) => `user:${id}`)]],
    ['hash', 'user:<value>', ['HSET', ...ids.flatMap((id) => [`name${id}`, id])]],
  ])('a %s lists a key that is gone, and lacks one that is there', async (type, key, [command, ...entries]) => {
    await site.fill([...ids.slice(2).map((id) => `user:${id}`), 'user:new']);
    await site.call(command, 'index:all', ...entries);
    const { target, close } = await TWO_CLIENTS[0].open(site);
    const report = await audit(target, indexed(type, key)).finally(close);
    expect(report.ok).toBe(false);
    expect(report.findings).toMatchObject([
      { kind: 'dangling-member', family: 'index', keys: 2, examples: ['user:0', 'user:1'] },
      { kind: 'missing-from-index', family: 'user', keys: 1, examples: ['user:new'] },
    ]);
  });
});

function setUp() {
  const engine = createEngine({ seed: 1, clock: 'manual' });
  return { engine, redis: engine.connect() };
}

test("a reference can use the index's own placeholders, and a string can point to a key", async () => {
  const { redis } = setUp();
  redis.mset({ 'user:eu-1': 'x', 'user:us-1': 'x', 'index:eu:ada': '1', 'index:us:bo': '2' });
  const options = indexed('string', 'user:<region>-<value>', { pattern: 'index:<region:eu|us>:<name>' });
  expect((await audit(redis, options)).findings.map(({ examples }) => examples)).toEqual([
    ['user:us-2'],
    ['user:us-1'],
  ]);
});

test('a key may be in any index of the family, and need be in none without everyKeyOf', async () => {
  const { redis } = setUp();
  redis.mset({ 'user:1': 'x', 'user:2': 'x' });
  redis.sadd('index:active', '1');
  expect(brief(await audit(redis, indexed('set', '', { references: 'user:<member>' })))).toEqual([]);
  expect(brief(await audit(redis, indexed('set', 'user:<member>')))).toEqual(['missing-from-index user 1']);
  redis.sadd('index:idle', '2');
  expect(brief(await audit(redis, indexed('set', 'user:<member>')))).toEqual([]);
});

test('an expired key is gone, a private name stays masked, and an index of the wrong type is only that', async () => {
  const { engine, redis } = setUp();
  redis.set('user:secret-token', 'x', { px: 5 });
  redis.sadd('index:all', 'secret-token');
  redis.set('index:odd', 'x');
  engine.clock.advance(6);
  const [index] = indexed('set', 'user:<member>').policy.families;
  const report = await audit(redis, { policy: { families: [index, { ...USERS, privacy: 'secret' }] } });
  expect(brief(report)).toEqual(['wrong-type index 1', 'dangling-member index 1']);
  expect(report.findings[1].examples).toEqual(['user:se***']);
});

test('with match, indexes are still read for the keys that match', async () => {
  const { redis } = setUp();
  redis.mset({ 'user:1': 'x', 'user:2': 'x' });
  redis.sadd('index:all', '1', '9');
  expect(brief(await audit(redis, { ...indexed('set', 'user:<member>'), match: 'user:1' }))).toEqual([]);
  expect(brief(await audit(redis, { ...indexed('set', 'user:<member>'), match: 'index:*' }))).toEqual([
    'dangling-member index 1',
  ]);
});

test.each([
  [
    'is removed between the look at its index and the look at the key',
    'SSCAN',
    'index:1',
    ['DEL', 'user:1', 'index:1'],
  ],
  ['is removed after the audit has met it', 'MEMORY', 'user:1', ['DEL', 'user:1', 'index:1']],
  ['goes to a new index after the audit has met it', 'MEMORY', 'user:1', ['SMOVE', 'index:1', 'index:new', '1']],
  ['goes to an index that has just been read', 'SSCAN', 'index:2', ['SMOVE', 'index:1', 'index:2', '1']],
  ['comes from an index that is yet to be read', 'SSCAN', 'index:1', ['SMOVE', 'index:2', 'index:1', '2']],
])('an application is not blamed for a key that %s', async (_, name, key, change) => {
  const { engine, redis } = setUp();
  for (const id of '12') redis.multi().set(`user:${id}`, 'x').sadd(`index:${id}`, id).exec();
  let changes = 0;
  const stop = engine.server.commandRan.add((_client, _command, argv) => {
    if (argv[0] !== name || !argv.includes(key)) return;
    stop();
    engine.server.defer(() => (changes = redis.call(...change)));
  });
  expect(brief(await audit(engine, indexed('set', 'user:<member>')))).toEqual([]);
  expect(changes).toBeGreaterThan(0);
});

test('an audit that may not read the indexes does not pass', async () => {
  const { redis } = setUp();
  redis.set('user:1', 'x');
  redis.sadd('index:all', '1');
  redis.call('ACL', 'SETUSER', 'default', '-sscan');
  expect(await audit(redis, indexed('set', 'user:<member>'))).toMatchObject({
    ok: false,
    findings: [],
    unchecked: [{ check: 'references', reason: expect.stringContaining('sscan') }],
  });
});

test.each([
  [['index:<id>'], 'index:*'],
  [['app:index:a:<id>', 'app:index:b:<id>'], 'app:index:*'],
  [['app:<by:city|country>:<id>', 'app:count'], 'app:c*'],
  [['app:<id>:a', 'app:<id>:b'], 'app:*'],
  [['app[1]?:<id>', 'app[1][:<id>'], 'app\\[1\\]*'],
  [['all', 'all:<id>'], 'all*'],
  [['a:<id>', 'b:<id>'], undefined],
])('the indexes %j are looked for with MATCH %s', async (patterns, match) => {
  const { engine, redis } = setUp();
  const references = { key: 'user:<member>' };
  const families = patterns.map((pattern, i) => family(`index${i}`, { pattern, type: 'set', references }));
  for (const pattern of patterns) redis.sadd(pattern.replace('<id>', '1').replace(/<by.*>/, 'city'), 'gone');
  const log = recordHistory(engine);
  const { findings } = await audit(redis, { policy: { families } });
  expect(findings.filter(({ kind }) => kind === 'dangling-member')).toHaveLength(patterns.length);
  const scans = log
    .commands()
    .map(({ args }) => args)
    .filter(([name]) => /^scan$/i.test(name));
  expect(scans.map((scan) => (scan.includes('MATCH') ? scan[scan.indexOf('MATCH') + 1] : undefined))).toEqual([
    undefined,
    match,
    match,
  ]);
});
