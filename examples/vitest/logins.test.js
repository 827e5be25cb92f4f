import { sharedEngine } from 'keyspace-engine/ioredis';
import { afterEach, expect, test, vi } from 'vitest';
import { logIn, whoIs } from './logins.js';

vi.mock('ioredis', () => import('keyspace-engine/ioredis'));

const inspector = sharedEngine({ host: 'cache.invalid' }).connect();

afterEach(() => {
  vi.useRealTimers();
  inspector.flushall();
});

test('a login lasts an hour', async () => {
  vi.useFakeTimers();
  await logIn('t1', 'ada');
  expect(inspector.ttl('login:t1')).toBe(3600);
  expect(await whoIs('t1')).toBe('ada');
  vi.advanceTimersByTime(3_600_001);
  expect(await whoIs('t1')).toBeNull();
});
