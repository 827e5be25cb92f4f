import { beforeEach, expect, test } from 'vitest';
import { type Client, createEngine, type Engine } from '../../src/index.js';

const a = { member: 'a', score: 1 };
const b = { member: 'b', score: 2 };
const c = { member: 'c', score: 3 };

let engine: Engine;
let redis: Client;

beforeEach(() => {
  engine = createEngine({ seed: 1, clock: 'manual' });
  redis = engine.connect();
  redis.zadd('z', { a: 1, b: 2, c: 3 });
});

test('zadd takes scores in several forms', () => {
  expect(redis.zadd('y', 1, 'é')).toBe(1);
  expect(redis.zadd('y', new Map([['top', Number.POSITIVE_INFINITY]]))).toBe(1);
  expect(redis.zadd('y', [['é', 5]], { ch: true, gt: true })).toBe(1);
  expect(redis.zadd('y', redis.zrange('z', 0, 1, { withscores: true }))).toBe(2);
  expect(redis.zadd('y', 0.5, 'a', { incr: true })).toBe(1.5);
  expect(redis.zadd('y', { a: 1 }, { incr: true, nx: true })).toBeNull();
  expect(redis.zincrby('y', -1, 'b')).toBe(1);
  expect(redis.zmscore('y', 'é', 'top', 'none')).toEqual([5, Number.POSITIVE_INFINITY, null]);
  expect(() => redis.zadd('y', { a: Number.NaN })).toThrow('ERR value is not a valid float');
  // @ts-expect-error: options are lower case
  expect(() => redis.zadd('y', { a: 1 }, { NX: true })).toThrow("Unknown option 'NX'");
});

test('single members', () => {
  expect([redis.zscore('z', 'b'), redis.zscore('z', 'x'), redis.zcard('z')]).toEqual([2, null, 3]);
  expect([redis.zrank('z', 'c'), redis.zrevrank('z', 'c'), redis.zrank('z', 'x')]).toEqual([2, 0, null]);
  expect(redis.zrevrank('z', 'a', { withscore: true })).toEqual({ rank: 2, score: 1 });
  expect(redis.zrank('z', 'x', { withscore: true })).toBeNull();
  expect(redis.zrem('z', 'b', 'c', 'x')).toBe(2);
  expect([redis.zrandmember('z'), redis.zrandmember('none'), redis.zrandmember('z', 5)]).toEqual(['a', null, ['a']]);
  expect(redis.zrandmember('z', -2, { withscores: true })).toEqual([a, a]);
  expect(() => redis.zrandmember('z', -9_999_999_999)).toThrow('ERR value is out of range');
});

test.each([10, 300])('zrandmember picks distinct members of %d, and any of them', (size) => {
  redis.zadd(
    'many',
    Array.from({ length: size }, (_, i) => [i, i] as const),
  );
  const seen = new Set();
  for (let round = 0; round < 200; round++) {
    const picked = redis.zrandmember('many', size / 5, { withscores: true });
    expect(new Set(picked.map(({ member }) => member)).size).toBe(size / 5);
    expect(picked.every(({ member, score }) => Number(member) === score)).toBe(true);
    for (const { member } of picked) seen.add(member);
  }
  expect(seen.size).toBe(size);
});

test('ranges', () => {
  expect(redis.zrange('z', '+inf', '(1', { byscore: true, rev: true, limit: [1, 5], withscores: true })).toEqual([b]);
  expect(redis.zrevrange('z', 0, 1)).toEqual(['c', 'b']);
  expect(redis.zrangebyscore('z', 2, Number.POSITIVE_INFINITY, { withscores: true })).toEqual([b, c]);
  expect(redis.zrevrangebyscore('z', 3, 1, { limit: [0, 1] })).toEqual(['c']);
  expect([redis.zrangebylex('z', '(a', '+'), redis.zrevrangebylex('z', '[b', '-')]).toEqual([
    ['b', 'c'],
    ['b', 'a'],
  ]);
  expect([redis.zcount('z', '(1', 3), redis.zlexcount('z', '-', '[a')]).toEqual([2, 1]);
  expect(redis.zrangestore('y', 'z', '[b', '+', { bylex: true })).toBe(2);
  expect(redis.binary.zrange('y', 0, 0, { withscores: true })).toEqual([{ member: Uint8Array.of(98), score: 2 }]);
  expect([
    redis.zremrangebyrank('z', 0, 0),
    redis.zremrangebyscore('z', 2, 2),
    redis.zremrangebylex('z', '-', '+'),
  ]).toEqual([1, 1, 1]);
});

test('unions, intersections and differences', () => {
  redis.zadd('y', { c: 10, d: 20 });
  expect(redis.zunion(['z', 'y'], { weights: [1, -1] })).toEqual(['d', 'c', 'a', 'b']);
  expect(redis.zinter(['z', 'y'], { aggregate: 'min', withscores: true })).toEqual([c]);
  expect(redis.zdiff(['z', 'y'], { withscores: true })).toEqual([a, b]);
  expect([redis.zunionstore('d', ['z', 'y']), redis.zinterstore('d', 'z'), redis.zdiffstore('d', ['y', 'z'])]).toEqual([
    4, 3, 1,
  ]);
  expect(redis.zintercard(['z', 'z'], { limit: 2 })).toBe(2);
});

test('pops', async () => {
  expect([redis.zpopmin('z'), redis.zpopmax('z', 1), redis.zpopmax('none')]).toEqual([a, [c], null]);
  expect(redis.zmpop(['none', 'z'], 'min', { count: 5 })).toEqual({ key: 'z', members: [b] });
  expect([redis.zmpop('z', 'max'), redis.zpopmin('z', 2)]).toEqual([null, []]);

  const waits = [
    engine.connect().bzpopmax('z', 0),
    engine.connect().bzmpop(0, 'z', 'min'),
    engine.connect().bzpopmin(['z'], 1),
  ];
  redis.zadd('z', [a, b]);
  engine.clock.advance(1001);
  expect(await Promise.all(waits)).toEqual([{ key: 'z', ...b }, { key: 'z', members: [a] }, null]);
});

test('scans', () => {
  expect(redis.zscan('z', '0', { match: '[ab]' })).toEqual({ cursor: '0', members: [a, b] });
  const entries = Array.from({ length: 500 }, (_, i) => ({ member: `m${i}`, score: i / 10 }));
  redis.zadd('many', entries);
  expect(redis.zscan('many', '0').cursor).not.toBe('0');
  expect([...redis.zscanIterator('many')].sort((x, y) => x.score - y.score)).toEqual(entries);
});

test('in a transaction', () => {
  const results = redis.multi().zrevrange('z', 0, 0, { withscores: true }).zpopmin('z').bzpopmin('none', 0).exec();
  expect(results).toEqual([[c], a, null]);
});
