import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

test('every option of sort', () => {
  const redis = createEngine({ seed: 1 }).connect();
  redis.rpush('ids', 2, 10, 1);
  redis.set('price:1', 9);
  redis.hset('item:2', { name: 'nut' });
  expect(redis.sort('ids')).toEqual(['1', '2', '10']);
  expect(redis.sort('ids', { alpha: true, desc: true, limit: [0, 2] })).toEqual(['2', '10']);
  expect(redis.sort_ro('ids', { by: 'price:*', asc: true })).toEqual(['10', '2', '1']);
  expect(redis.sort_ro('ids', { get: ['#', 'item:*->name'], limit: [0, 2] })).toEqual(['1', null, '2', 'nut']);
  expect(redis.sort('ids', { get: 'price:*', store: 'out' })).toBe(3);
  expect(redis.lrange('out', 0, -1)).toEqual(['9', '', '']);
  expect(() => redis.sort_ro('ids', { store: 'out' } as never)).toThrow("Unknown option 'store'");
});
