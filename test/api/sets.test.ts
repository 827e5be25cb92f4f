import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

const connect = () => createEngine({ seed: 1 }).connect();
const names = (count: number) => Array.from({ length: count }, (_, i) => `m${i}`);

test('members', () => {
  const redis = connect();
  expect([redis.sadd('s', 3, 1n, 2, 3), redis.srem('s', 2, 9), redis.scard('s')]).toEqual([3, 1, 2]);
  expect([redis.smembers('s'), redis.sismember('s', 1), redis.smismember('s', 2, 3)]).toEqual([['1', '3'], 1, [0, 1]]);
  expect(redis.sscan('s', '0', { match: '3' })).toEqual({ cursor: '0', members: ['3'] });
  expect([redis.smove('s', 't', 1), redis.srandmember('t'), redis.srandmember('t', -2)]).toEqual([1, '1', ['1', '1']]);
  expect([redis.spop('t'), redis.spop('t'), redis.spop('s', 5)]).toEqual(['1', null, ['3']]);
});

test('algebra', () => {
  const redis = connect();
  redis.sadd('a', 1, 2, 3);
  redis.sadd('b', 2, 3, 4);
  expect(redis.sinter('a', 'b')).toEqual(['2', '3']);
  expect(redis.sunion('a', 'b')).toEqual(['1', '2', '3', '4']);
  expect(redis.sdiff('a', 'b')).toEqual(['1']);
  expect([redis.sinterstore('c', 'a', 'b'), redis.sunionstore('c', 'a', 'b')]).toEqual([2, 4]);
  expect(redis.sdiffstore('c', 'a', 'b')).toBe(1);
  expect([redis.sintercard(['a', 'b']), redis.sintercard('a', { limit: 1 })]).toEqual([2, 1]);
});

test.each([20, 700, 990])('popping %i of 1,000 splits the set between the reply and the key', (count) => {
  const redis = connect();
  redis.sadd('s', ...names(1000));
  const popped = redis.spop('s', count);
  expect(popped).toHaveLength(count);
  expect([...popped, ...redis.sscanIterator('s')].sort()).toEqual(names(1000).sort());
});

test.each([3, 19])('popping %i of a listpack keeps the order of both parts', (count) => {
  const redis = connect();
  redis.sadd('s', ...names(22));
  const popped = redis.spop('s', count);
  expect(popped).toEqual(names(22).filter((name) => popped.includes(name)));
  expect(redis.smembers('s')).toEqual(names(22).filter((name) => !popped.includes(name)));
});

test('a union of small sets has no order to rely on, as in Redis', () => {
  const redis = connect();
  redis.sadd('s', ...names(20));
  expect(redis.sunion('s')).not.toEqual(names(20));
  expect(redis.sunion('s').sort()).toEqual(names(20).sort());
});

test('a huge negative count is refused, with the set intact', () => {
  const redis = connect();
  redis.sadd('s', 'a');
  expect(() => redis.srandmember('s', -9_999_999_999)).toThrow('ERR value is out of range');
  expect(redis.smembers('s')).toEqual(['a']);
});
