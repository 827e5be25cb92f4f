import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

const connect = () => createEngine({ seed: 1, clock: 'manual' }).connect();

test('set with conditions and deadlines', () => {
  const redis = connect();
  expect(redis.set('k', 'é', { xx: true })).toBeNull();
  expect(redis.set('k', 'é', { nx: true, ex: 60 })).toBe('OK');
  expect(redis.set('k', 'v', { ifeq: 'é', get: true, keepttl: true })).toBe('é');
  expect(redis.ttl('k')).toBe(60);
  expect(redis.digest('k')).toBe('f7042be43fb80714');
  expect(redis.set('k', 0, { ifdeq: 'f7042be43fb80714' })).toBe('OK');
  expect([redis.delex('k', { ifne: 0 }), redis.delex('k', { ifeq: 0 }), redis.digest('k')]).toEqual([0, 1, null]);
  expect(() => redis.set('k', 'v', { EX: 60 })).toThrow("Unknown option 'EX'");
  expect(() => redis.set('k', 'v', { ex: 0 })).toThrow("ERR invalid expire time in 'set' command");
  expect(redis.exists('k')).toBe(0);
});

test('the other ways to set and get', () => {
  const redis = connect();
  expect([redis.setex('a', 5, 1), redis.psetex('b', 7000, 2), redis.setnx('a', 3)]).toEqual(['OK', 'OK', 0]);
  expect([redis.ttl('a'), redis.ttl('b')]).toEqual([5, 7]);
  expect([redis.getex('a', { persist: true }), redis.ttl('a')]).toEqual(['1', -1]);
  expect([redis.getset('a', 'x'), redis.getdel('a'), redis.get('a')]).toEqual(['1', 'x', null]);
  expect([redis.mset({ a: 1 }), redis.msetnx([['a', 2]])]).toEqual(['OK', 0]);
  expect(redis.msetex(new Map([['c', 3]]), { nx: true, ex: 9 })).toBe(1);
  expect([redis.mget('a', 'none', 'c'), redis.ttl('c')]).toEqual([['1', null, '3'], 9]);
});

test('counters are never rounded', () => {
  const redis = connect();
  expect([redis.incr('k'), redis.decrby('k', 1), redis.incrby('k', 2n ** 53n)]).toEqual([1, 0, 2n ** 53n]);
  expect(redis.decr('k')).toBe(2 ** 53 - 1);
  expect([redis.incrbyfloat('f', 1000), redis.incrbyfloat('f', 0.1)]).toEqual(['1000', '1000.09999999999999998']);
});

test('increx tells how much it added', () => {
  const redis = connect();
  expect(redis.increx('k')).toEqual({ value: 1, applied: 1 });
  expect(redis.increx('k', { byint: 9, ubound: 5 })).toEqual({ value: 1, applied: 0 });
  expect(redis.increx('k', { byint: 9, ubound: 5, saturate: true, ex: 3, enx: true })).toEqual({
    value: 5,
    applied: 4,
  });
  expect([redis.increx('k', { byfloat: -0.5 }), redis.ttl('k')]).toEqual([{ value: 4.5, applied: -0.5 }, 3]);
});

test('positions count bytes', () => {
  const redis = connect();
  expect([redis.append('k', 'é'), redis.setrange('k', 3, 'z'), redis.strlen('k')]).toEqual([2, 4, 4]);
  expect([redis.getrange('k', 0, 1), redis.substr('k', -2, -1)]).toEqual(['é', '\0z']);
});

test('lcs', () => {
  const redis = connect();
  redis.mset({ a: 'ohmytext', b: 'mynewtext' });
  expect([redis.lcs('a', 'b'), redis.lcs('a', 'b', { len: true })]).toEqual(['mytext', 6]);
  expect(redis.lcs('a', 'b', { idx: true, minmatchlen: 3 })).toEqual({
    matches: [{ first: [4, 7], second: [5, 8], length: 4 }],
    length: 6,
  });
});

test('bitmaps', () => {
  const redis = connect();
  expect([redis.setbit('k', 9, 1), redis.getbit('k', 9), redis.bitcount('k')]).toEqual([0, 1, 1]);
  expect([redis.bitcount('k', { end: 8, unit: 'bit' }), redis.bitpos('k', 1, { start: 1 })]).toEqual([0, 9]);
  redis.set('ones', Uint8Array.of(255));
  expect([redis.bitpos('ones', 0), redis.bitpos('ones', 0, { end: -1 })]).toEqual([8, -1]);
  expect([redis.bitop('or', 'd', 'k', 'ones'), redis.bitcount('d')]).toEqual([2, 9]);
});

test('bit fields', () => {
  const redis = connect();
  expect(redis.bitfield('k', [{ overflow: 'sat' }, { incrby: ['u8', '#1', 300] }, { get: ['u4', 8] }])).toEqual([
    255, 15,
  ]);
  expect(redis.bitfield('k', [{ set: ['i64', 0, 2n ** 62n] }, { overflow: 'fail' }, { set: ['u1', 0, 2] }])).toEqual([
    255n << 48n,
    null,
  ]);
  expect(redis.bitfield_ro('k', [{ get: ['i64', 0] }])).toEqual([2n ** 62n]);
});

test('HyperLogLogs', () => {
  const redis = connect();
  expect([redis.pfadd('a', 'a', 'b'), redis.pfadd('a', 'a'), redis.pfadd('b', 'c')]).toEqual([1, 0, 1]);
  expect([redis.pfcount('a', 'b'), redis.pfmerge('a', 'b'), redis.pfcount('a')]).toEqual([3, 'OK', 3]);
  expect(redis.pfdebug('decode', 'a')).toBe('Z:8436 v:1,1 Z:4274 v:2,1 Z:3068 v:1,1 Z:603');
  expect([redis.pfdebug('todense', 'a'), redis.pfdebug('encoding', 'a')]).toEqual([1, 'dense']);
  expect(redis.pfdebug('getreg', 'a').filter(Boolean)).toEqual([1, 2, 1]);
  expect(redis.pfselftest()).toBe('OK');
});

test('the longest bitmap can be read in parts, and is refused whole', () => {
  const redis = connect();
  redis.setbit('k', 2 ** 32 - 1, 1);
  expect(() => redis.get('k')).toThrow('ERR string is too long to read at once');
  expect([redis.strlen('k'), redis.getrange('k', -1, -1), redis.bitpos('k', 1, { start: -1 })]).toEqual([
    2 ** 29,
    '\x01',
    2 ** 32 - 1,
  ]);
});

test('a bad digest gets one reply, even with GET', () => {
  const redis = connect();
  redis.set('k', 'v');
  expect(() => redis.set('k', 'w', { ifdeq: 'short', get: true })).toThrow(
    'ERR must be exactly 16 hexadecimal characters',
  );
  expect(redis.get('k')).toBe('v');
});
