import { createEngine } from 'keyspace-engine';
import Redis from 'keyspace-engine/ioredis';
import { test as base, expect } from 'vitest';

const test = base.extend({
  redis: async ({ onTestFinished }, use) => {
    const engine = createEngine({ clock: 'manual' });
    onTestFinished(() => engine.close());
    await use(new Redis({ engine }));
  },
});

test.for([1, 2])('test %i has an engine of its own', async (_, { redis }) => {
  expect(await redis.incr('runs')).toBe(1);
});
