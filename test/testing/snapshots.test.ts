import { expect, test, vi } from 'vitest';
import { createEngine } from '../../src/index.js';
import Redis from '../../src/node/ioredis.js';
import { dump, fork, restore, snapshot } from '../../src/testing/index.js';
import { fill, hiddenState, NOW, names, start } from './support.js';

/** Replies that depend on table order, rehash progress, chance and time. */
function probe(engine) {
  const redis = engine.connect();
  const requests = [
    'DEBUG HTSTATS 0',
    'DBSIZE',
    'SCAN 0 COUNT 30',
    'RANDOMKEY',
    'SPOP set 3',
    'HRANDFIELD hash 3',
    'ZRANDMEMBER zset 3',
    'HPTTL hash FIELDS 3 m1 m3 m4',
    'PTTL session',
    'OBJECT IDLETIME list',
    'MEMORY USAGE hash',
    'XPENDING stream workers - + 9',
    'XREADGROUP GROUP workers bob STREAMS stream >',
    'RPOP list',
    'PFADD visitors c',
    'KEYS *',
  ];
  return [0, 99, 6000].flatMap((ms) => {
    engine.clock.advance(ms);
    redis.call('SADD', `new${ms}`, ...names('x', 200));
    const extra = [redis.call('SMEMBERS', `new${ms}`), redis.call('EVAL', 'return math.random(1e9)', 0)];
    return [...requests.map((request) => redis.call(...request.split(' '))), ...extra];
  });
}

test('a restored or forked engine does just what the original went on to do, every time', () => {
  const { engine, redis } = start();
  redis.call('EVAL', 'return math.random()', 0);
  fill(engine);
  expect(hiddenState(engine).rehashIndex).toBeGreaterThanOrEqual(0);
  const saved = snapshot(engine);
  const twin = fork(engine);
  const expected = probe(engine);
  expect(probe(twin)).toEqual(expected);
  for (const target of [engine, engine, start({ seed: 2, now: 5 }).engine]) {
    restore(target, saved);
    expect(probe(target)).toEqual(expected);
    target.connect().flushall();
  }
  expect(probe(fork(saved))).toEqual(expected);
});

test('a fork evicts the same keys', () => {
  const { engine } = start({ config: { maxmemory: 20_000, 'maxmemory-policy': 'allkeys-lru' } });
  const write = (target, prefix) => {
    const redis = target.connect();
    for (const key of names(prefix, 150)) {
      redis.set(key, 'x'.repeat(100));
      target.clock.advance(500);
    }
    return redis.keys('*');
  };
  expect(write(engine, 'a').length).toBeLessThan(150);
  const twin = fork(engine);
  expect(write(twin, 'b')).toEqual(write(engine, 'b'));
});

test('taking a snapshot disturbs nothing', () => {
  const { engine } = start({ config: { 'maxmemory-policy': 'allkeys-lfu' } });
  fill(engine);
  const before = hiddenState(engine);
  snapshot(engine);
  expect(hiddenState(engine)).toEqual(before);
});

test('restores every database, and scripts and functions bound to the new engine', () => {
  const { engine, redis } = start();
  const sha = redis.call('SCRIPT', 'LOAD', "return redis.call('INCR', 'n')");
  redis.call(
    'FUNCTION',
    'LOAD',
    "#!lua name=lib\nredis.register_function('up', function() return redis.call('INCR', 'n') end)",
  );
  redis.select(3);
  redis.set('far', 'v');
  const saved = snapshot(engine);
  const copy = fork(saved).connect();
  expect([copy.call('EVALSHA', sha, 0), copy.call('FCALL', 'up', 0)]).toEqual([1, 2]);
  expect(dump(engine)).toEqual({});
  redis.call('SCRIPT', 'FLUSH');
  const later = redis.call('SCRIPT', 'LOAD', 'return 1');
  redis.flushall();
  restore(engine, saved);
  expect(redis.call('SCRIPT', 'EXISTS', sha, later)).toEqual([1, 1]);
  expect(redis.get('far')).toBe('v');
});

test('a client that has loaded a script since the snapshot can still run it', async () => {
  const { engine } = start();
  const saved = snapshot(engine);
  const redis = new Redis({ engine });
  redis.defineCommand('one', { numberOfKeys: 0, lua: 'return 1' });
  await redis.one();
  restore(engine, saved);
  expect(await redis.multi().one().exec()).toEqual([[null, 1]]);
});

test('a fork has the config of the moment', () => {
  const { engine, redis } = start({ config: { databases: 2 } });
  redis.call('CONFIG', 'SET', 'maxmemory', '5mb', 'notify-keyspace-events', 'KEA', 'save', '');
  expect(fork(engine).connect().call('CONFIG', 'GET', '*')).toEqual(redis.call('CONFIG', 'GET', '*'));
});

test('under the system clock TTLs are as they were, unless the clock is left alone', ({ onTestFinished }) => {
  vi.useFakeTimers({ now: NOW });
  onTestFinished(() => vi.useRealTimers());
  const engine = createEngine();
  engine.connect().set('k', 'v', { px: 1000 });
  const saved = snapshot(engine);
  vi.advanceTimersByTime(400);
  expect(fork(saved).connect().pttl('k')).toBe(1000);
  const aged = fork(saved, { rewindClock: false });
  expect([aged.connect().pttl('k'), aged.clock.now()]).toEqual([600, Date.now()]);
});

test("clients' watches, waits and subscriptions work across a restore from another seed", async () => {
  const source = start({ seed: 9 });
  source.redis.rpush('jobs', 'a');
  source.redis.set('watched', 'v');
  const { engine, redis, other } = start();
  const heard = [];
  engine.connect().subscribe(names('news', 20), ({ channel }) => heard.push(channel));
  const popped = other.blpop('jobs', 0);
  redis.watch('watched');
  restore(engine, snapshot(source.engine));
  expect(Object.values(await popped)).toEqual(['jobs', 'a']);
  expect(redis.multi().get('watched').exec()).toBeNull();
  for (const channel of names('news', 20)) redis.publish(channel, 'x');
  expect(heard).toEqual(names('news', 20));
});

test('a fork has the users, with their passwords and limits', () => {
  const { engine, redis } = start();
  redis.call('ACL', 'SETUSER', 'ada', 'on', '>pw', '~a*', '+get', '(+set ~b* &news)');
  redis.call('ACL', 'SETUSER', 'default', '-debug');
  const copy = fork(engine).connect();
  expect(copy.call('ACL', 'LIST')).toEqual(redis.call('ACL', 'LIST'));
  copy.call('AUTH', 'ada', 'pw');
  expect(copy.set('b', 'v')).toBe('OK');
  expect(() => copy.get('b')).toThrow('NOPERM');
});

test('refuses what does not fit, and changes nothing', () => {
  const { engine, redis } = start();
  redis.set('k', 'v');
  expect(() => restore(engine, {})).toThrow('Expected a snapshot');
  expect(() => restore(engine, snapshot(createEngine({ config: { databases: 2 } })))).toThrow('has 2 databases');
  expect(() => restore(engine, snapshot(createEngine()), { rewind: false })).toThrow('Unknown option');
  expect([redis.get('k'), engine.clock.now()]).toEqual(['v', NOW]);
});
