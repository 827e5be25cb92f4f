import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

test('deleting a key moves the next bucket in line, not its own', () => {
  const redis = createEngine({ seed: 1, clock: 'manual' }).connect();
  const inOldTable = () => Number(/number of elements: (\d+)/.exec(redis.call('DEBUG', 'HTSTATS', 0) as string)![1]);
  redis.call('DEBUG', 'POPULATE', 16_384);
  redis.set('one more', 'x');
  const before = inOldTable();
  for (let i = 0; i < 1000; i++) redis.del(`key:${i}`);
  // Three runs on Redis 8.8 gave 2,478 to 2,528. Moving each key's own bucket gives about 1,950.
  expect(before - inOldTable()).toBeGreaterThan(2400);
  expect(before - inOldTable()).toBeLessThan(2600);
});
