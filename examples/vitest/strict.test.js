import { createEngine } from 'keyspace-engine';
import Redis from 'keyspace-engine/ioredis';
import { addProductionChecks, dump, hostileScan, seed } from 'keyspace-engine/testing';
import { test as base, expect } from 'vitest';
import { extendTrials } from './trials.js';

const test = base.extend({
  redis: async ({ onTestFinished }, use) => {
    const engine = createEngine({ clock: 'manual' });
    onTestFinished(() => engine.close());
    const violations = [];
    addProductionChecks(engine, { onViolation: ({ message }) => violations.push(message) });
    hostileScan(engine);
    await use(new Redis({ engine }));
    expect(violations).toEqual([]);
  },
});

test('only trials are extended, and they keep their TTLs', async ({ redis }) => {
  seed(redis.engine, { 'trial:ada': { string: 7, ttl: 60 }, 'paid:bob': 30 });
  await extendTrials(redis);
  expect(dump(redis.engine)).toMatchInlineSnapshot(`
    {
      "paid:bob": "30",
      "trial:ada": {
        "pttl": 60000,
        "string": "8",
      },
    }
  `);
});
