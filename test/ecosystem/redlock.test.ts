// @ts-expect-error The package's `exports` hide its types.
import Redlock, { ExecutionError } from 'redlock';
import { expect, test } from 'vitest';
import { servedEngine } from './served-engine.js';

test('a lock on three servers excludes others until it is released or expires', async () => {
  const servers = [await servedEngine(), await servedEngine(), await servedEngine()];
  const redlock = new Redlock(
    servers.map((server) => server.ioredis()),
    { retryCount: 0 },
  );
  const holders = () => servers.filter(({ engine }) => engine.connect().exists('resource')).length;

  const lock = await redlock.acquire(['resource'], 60_000);
  await expect.poll(holders).toBe(3);
  await expect(redlock.acquire(['resource'], 60_000)).rejects.toThrow(ExecutionError);
  await (await lock.extend(120_000)).release();
  await expect.poll(holders).toBe(0);

  await redlock.acquire(['resource'], 60_000);
  await expect.poll(holders).toBe(3);
  for (const { engine } of servers) engine.clock.advance(60_001);
  expect(await redlock.using(['resource'], 60_000, async () => 'held')).toBe('held');
});
