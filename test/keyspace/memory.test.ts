import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

function expectWithin15Percent(ours, redis) {
  expect(Math.abs(ours / redis - 1), `${ours} against ${redis}`).toBeLessThanOrEqual(0.15);
}

// The figures are Redis 8.8.0's, from MEMORY USAGE key SAMPLES 0: without a deadline, then with one.

test.each([
  [1, 1, 32, 40],
  [5, 20, 48, 56],
  [10, 10, 48, 56],
  [10, 30, 64, 80],
  [20, 44, 88, 96],
  [31, 10, 64, 80],
  [32, 10, 68, 76],
  [40, 20, 86, 102],
  [100, 100, 240, 272],
  [10, 1000, 1056, 1064],
  [300, 10, 396, 396],
])('a key of %i bytes with a string of %i', (keyLength, length, plain, timed) => {
  const redis = createEngine().connect();
  const key = 'k'.repeat(keyLength);
  redis.set(key, 'v'.repeat(length));
  expectWithin15Percent(redis.call('MEMORY', 'USAGE', key), plain);
  redis.expire(key, 100);
  expectWithin15Percent(redis.call('MEMORY', 'USAGE', key), timed);
});

test.each([
  [3, 5, 5, 81, 135],
  [100, 8, 20, 3239, 4263],
  [1, 8, 100, 258, 292],
  [5, 8, 100, 842, 1012],
  [600, 8, 5, 34080, 44880],
  [600, 20, 60, 74280, 85080],
  [600, 8, 100, 91080, 111480],
  [600, 40, 300, 245880, 255480],
  [3000, 10, 10, 182856, 236856],
])('a hash of %i fields of %i bytes with values of %i', (size, fieldLength, length, plain, timed) => {
  const redis = createEngine().connect();
  const key = `h${size}_${fieldLength}_${length}`;
  const fields = Array.from({ length: size }, (_, i) => `f${i}`.padEnd(fieldLength, 'x'));
  for (const field of fields) redis.hset(key, field, 'v'.repeat(length));
  redis.hmget(key, ...fields);
  expectWithin15Percent(redis.call('MEMORY', 'USAGE', key), plain);
  redis.hexpire(key, 1000, fields);
  expectWithin15Percent(redis.call('MEMORY', 'USAGE', key), timed);
});

test("used_memory grows by Redis's 62 bytes for each key of DEBUG POPULATE", () => {
  const engine = createEngine({ clock: 'manual' });
  const redis = engine.connect();
  const used = () => Number(redis.call('INFO', 'memory').match(/used_memory:(\d+)/)[1]);
  const before = used();
  redis.call('DEBUG', 'POPULATE', 125_000);
  engine.clock.advance(10_000);
  expectWithin15Percent((used() - before) / 125_000, 62.1);
});

const text = (i, length) => String(i).padStart(length, 'x');
const ADDING = {
  list: (i, length) => ['RPUSH', 'key:1', text(i, length)],
  set: (i, length) => ['SADD', 'key:1', text(i, length)],
  zset: (i, length) => ['ZADD', 'key:1', i, text(i, length)],
  hash: (i, length) => ['HSET', 'key:1', `f${i}`, text(i, length)],
  stream: (i, length) => ['XADD', 'key:1', `${1_700_000_000_000 + 7 * i}-0`, 'f', text(i, length)],
  string: (i, length) => ['APPEND', 'key:1', text(i, length)],
};

// Redis 8.8.0's growth of used_memory for each such key. Its own MEMORY USAGE is far from this for most of them.
test.each([
  ['list', 3, 4200, 15_576],
  ['list', 100, 40, 5166],
  ['set', 100, 40, 5167],
  ['set', 700, 7, 27_303],
  ['set', 5000, 12, 205_544],
  ['zset', 100, 40, 5167],
  ['zset', 700, 7, 54_084],
  ['hash', 100, 40, 5167],
  ['hash', 700, 7, 27_190],
  ['hash', 700, 300, 251_126],
  ['stream', 1, 7, 4384],
  ['stream', 100, 40, 8555],
  ['stream', 5000, 12, 132_352],
  ['string', 100, 40, 6190],
  ['string', 700, 7, 10_291],
])('used_memory of a %s of %i times %i bytes, until it is unlinked', (type, count, length, expected) => {
  const engine = createEngine({ seed: 1, clock: 'manual' });
  const redis = engine.connect();
  const used = () => Number(redis.info('memory').used_memory);
  redis.set('other', 'v');
  const before = used();
  for (let i = 0; i < count; i++) redis.call(...ADDING[type](i, length));
  expectWithin15Percent(used() - before, expected);
  redis.unlink('key:1');
  engine.clock.advance(1000);
  expect(used()).toBe(before);
});

test.each([
  ['APPEND', 200, 3096],
  ['APPEND', 513, 7192],
  ['PFADD', 200, 920],
  ['PFADD', 513, 1304],
])('a string that grows by %s %i times', (name, count, expected) => {
  const redis = createEngine().connect();
  for (let i = 0; i < count; i++) redis.call(name, 'k', name === 'APPEND' ? '0123456789' : i);
  expectWithin15Percent(redis.memoryUsage('k'), expected);
});

test('an append that fits the allocation takes no more memory', () => {
  const redis = createEngine().connect();
  redis.set('k', 'v'.repeat(100));
  const before = redis.memoryUsage('k');
  redis.append('k', 'v');
  expect(redis.memoryUsage('k')).toBe(before);
});

test('whatever is written, deleting every key takes the data back to zero bytes', () => {
  const commands = [
    'SET a b',
    'SET a 12',
    'APPEND a b',
    'INCR a',
    'SETRANGE a 70 b',
    'SETBIT a 999 1',
    'HSET a b 1 x 2 y 3',
    'HDEL a b',
    'HPEXPIRE a 5 FIELDS 1 x',
    'HGET a x',
    'RPUSH a b b b',
    'LPOP a',
    'LMOVE a b LEFT RIGHT',
    'SADD a b 1 2',
    'SPOP a',
    'SMOVE a b 1',
    'SUNIONSTORE a b',
    'ZADD a 1 b 2 x 3 y',
    'ZPOPMIN a',
    'ZUNIONSTORE a 1 b',
    'XADD a * f v',
    'XGROUP CREATE a g 0',
    'PFADD a b',
    'RENAME a b',
    'COPY a b REPLACE',
    'PEXPIRE a 5',
    'UNLINK a',
    'SORT a ALPHA STORE b',
  ];
  const key = fc.constantFrom('k', 'other', 'a key with a much longer name than the rest');
  const config = {
    'hash-max-listpack-entries': 3,
    'set-max-listpack-entries': 3,
    'zset-max-listpack-entries': 3,
    'list-max-listpack-size': 3,
  };
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...commands), key, key), { maxLength: 40, size: 'max' }), (steps) => {
      const engine = createEngine({ seed: 1, clock: 'manual', config });
      const redis = engine.connect();
      for (const [command, a, b] of steps) {
        engine.clock.advance(2);
        try {
          redis.call(...command.split(' ').map((word) => ({ a, b })[word] ?? word));
        } catch (error) {
          if (error.name !== 'ReplyError') throw error;
        }
      }
      redis.del('k', 'other', 'a key with a much longer name than the rest');
      const { dataBytes, deadlines, fieldExpiry } = engine.server.keyspace.databases[0].contents;
      expect([dataBytes, deadlines.size, fieldExpiry.size]).toEqual([0, 0, 0]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
