import { Queue, QueueEvents, Worker } from 'bullmq';
import { expect, test } from 'vitest';
import { Redis } from '../../src/node/ioredis.js';
import { forbidNetwork } from './clients.js';

forbidNetwork();

test.each([
  ['a client', (redis) => redis],
  ["a client's options", (redis) => redis.options],
])('BullMQ opens its own connections from %s', async (_, connectionOf) => {
  const connection = connectionOf(new Redis({ maxRetriesPerRequest: null }));
  const queue = new Queue('doubling', { connection });
  const events = new QueueEvents('doubling', { connection, lastEventId: '0' });
  const worker = new Worker('doubling', async (job) => job.data.n * 2, { connection });
  const jobs = [await queue.add('now', { n: 1 }), await queue.add('later', { n: 2 }, { delay: 20 })];
  expect(await Promise.all(jobs.map((job) => job.waitUntilFinished(events)))).toEqual([2, 4]);
  await Promise.all([worker.close(), events.close(), queue.close()]);
});
