import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

function setUp() {
  const engine = createEngine({ seed: 1, clock: 'manual' });
  return { engine, redis: engine.connect(), waiter: engine.connect() };
}

test('pushing, reading and editing', () => {
  const { redis } = setUp();
  expect([redis.lpushx('l', 'x'), redis.lpush('l', 'b', 'é'), redis.rpush('l', 1, 'b')]).toEqual([0, 2, 4]);
  expect([redis.rpushx('l', 'z'), redis.linsert('l', 'after', 1, 'c'), redis.llen('l')]).toEqual([5, 6, 6]);
  expect([redis.lindex('l', 0), redis.lindex('l', 6)]).toEqual(['é', null]);
  expect([redis.lpos('l', 'b', { rank: -1 }), redis.lpos('l', 'b', { maxlen: 1 })]).toEqual([4, null]);
  expect(redis.lpos('l', 'b', { count: 0 })).toEqual([1, 4]);
  expect([redis.lset('l', -1, 'y'), redis.lrem('l', 0, 'b'), redis.ltrim('l', 1, -1)]).toEqual(['OK', 2, 'OK']);
  expect(redis.lrange('l', 0, -1)).toEqual(['1', 'c', 'y']);
  expect(redis.binary.lindex('l', 1)).toEqual(Uint8Array.of(99));
});

test('popping and moving', () => {
  const { redis } = setUp();
  redis.rpush('l', ...'abcdefgh');
  expect([redis.lpop('l'), redis.rpop('l'), redis.lpop('l', 1), redis.rpop('l', 0)]).toEqual(['a', 'h', ['b'], []]);
  expect([redis.lmove('l', 'm', 'left', 'right'), redis.rpoplpush('l', 'm')]).toEqual(['c', 'g']);
  expect(redis.lmpop(['none', 'm'], 'right', { count: 5 })).toEqual({ key: 'm', elements: ['c', 'g'] });
  expect([redis.lpop('m'), redis.lpop('m', 2), redis.lmpop('m', 'left')]).toEqual([null, null, null]);
});

test('each blocking method resolves when another client pushes', async () => {
  const { engine, redis } = setUp();
  const waits = [
    engine.connect().blpop(['none', 'q'], 0),
    engine.connect().brpop('q', 0),
    engine.connect().blmpop(0, 'q', 'left', { count: 2 }),
    engine.connect().blmove('q', 'done', 'left', 'left', 0),
    engine.connect().brpoplpush('q', 'done', 0),
  ];
  redis.rpush('q', ...'abcdef');
  expect(await Promise.all(waits)).toEqual([
    { key: 'q', element: 'a' },
    { key: 'q', element: 'f' },
    { key: 'q', elements: ['b', 'c'] },
    'd',
    'e',
  ]);
});

test("a fractional timeout runs on the engine's clock", async () => {
  const { engine, redis, waiter } = setUp();
  const served = waiter.blpop('q', 1.5);
  engine.clock.advance(1499);
  redis.rpush('q', 'in time');
  expect(await served).toEqual({ key: 'q', element: 'in time' });

  const missed = waiter.blmove('q', 'done', 'left', 'left', 1.5);
  engine.clock.advance(1501);
  redis.rpush('q', 'late');
  expect([await missed, redis.llen('q')]).toEqual([null, 1]);
});

test('a transaction does not wait', () => {
  expect(setUp().redis.multi().blpop('q', 0).brpoplpush('q', 'done', 0).exec()).toEqual([null, null]);
});
