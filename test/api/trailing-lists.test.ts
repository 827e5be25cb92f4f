import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

// Plain JavaScript has no compiler to object to a second item, so ignoring it would give a wrong result in silence.
test.each([
  ['an array', (...items) => [items]],
  ['further arguments', (...items) => items],
])('a list that ends a call can be given as %s', (_, list) => {
  const redis = createEngine({ clock: 'manual', now: 1000 }).connect();
  redis.hsetex('h', { a: 1, b: 2 }, { ex: 5 });
  const fields = list('a', Uint8Array.of(0x62));
  expect(redis.httl('h', ...fields)).toEqual([5, 5]);
  expect(redis.hpttl('h', ...fields)).toEqual([5000, 5000]);
  expect(redis.hexpiretime('h', ...fields)).toEqual([6, 6]);
  expect(redis.hpexpiretime('h', ...fields)).toEqual([6000, 6000]);
  expect(redis.hpersist('h', ...fields)).toEqual([1, 1]);
  expect(redis.hgetdel('h', ...fields)).toEqual(['1', '2']);

  for (const id of [1, 2]) redis.xadd('x', id, { f: 'v' });
  redis.xgroupCreate('x', 'g', 0);
  redis.xreadgroup('g', 'c', { x: '>' });
  expect([redis.xack('x', 'g', ...list(1, 2)), redis.xdel('x', ...list(1, 2))]).toEqual([2, 2]);

  redis.zadd('all', { a: 1, b: 2 });
  redis.zadd('some', { a: 1 });
  expect(redis.zdiffstore('rest', ...list('all', 'some'))).toBe(1);

  for (const name of ['ada', 'bob']) redis.call('ACL', 'SETUSER', name);
  expect(redis.aclDeluser(...list('ada', 'bob'))).toBe(2);
});
