import { closeSharedEngines, fakeTimerOptions, sharedEngine } from 'keyspace-engine/node-redis';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { nextJob } from './jobs.js';

vi.mock('redis', () => import('keyspace-engine/node-redis'));

beforeEach(() => vi.useFakeTimers(fakeTimerOptions));
afterEach(closeSharedEngines);

test('takes the oldest job', async () => {
  sharedEngine().connect().rpush('jobs', 'a', 'b');
  expect(await nextJob()).toBe('a');
});

test('gives up after a minute', async () => {
  const inspector = sharedEngine().connect();
  const job = nextJob();
  await vi.waitUntil(() => inspector.call('INFO', 'clients').includes('blocked_clients:1'));
  vi.advanceTimersByTime(60_001);
  expect(await job).toBeUndefined();
});

test('reports a key of the wrong type', async () => {
  sharedEngine().connect().set('jobs', 'text');
  await expect(nextJob()).rejects.toThrow('The queue is broken');
});
