import { FlowProducer, type Processor, Queue, QueueEvents, Worker, type WorkerOptions } from 'bullmq';
import { expect, test, vi } from 'vitest';
import { closing, PATIENCE, servedEngine } from './served-engine.js';

vi.setConfig({ testTimeout: 30_000 });

async function setUp() {
  const { connection } = await servedEngine();
  const queue = closing(new Queue('work', { connection }));
  const events = closing(new QueueEvents('work', { connection, lastEventId: '0' }));
  await events.waitUntilReady();
  const work = (processor: Processor, options?: Partial<WorkerOptions>) =>
    closing(new Worker('work', processor, { connection, ...options }));
  return { connection, queue, events, work };
}

test('a worker completes jobs', async () => {
  const { queue, events, work } = await setUp();
  work(async (job) => ({ doubled: job.data.n * 2, text: job.data.text }), { concurrency: 4 });
  const jobs = await queue.addBulk(Array.from({ length: 8 }, (_, n) => ({ name: 'double', data: { n, text: 'é😀' } })));
  const results = await Promise.all(jobs.map((job) => job.waitUntilFinished(events)));
  expect(results).toEqual(jobs.map((_, n) => ({ doubled: 2 * n, text: 'é😀' })));
  expect(await queue.getJobCounts('completed', 'waiting', 'active')).toMatchObject({
    completed: 8,
    waiting: 0,
    active: 0,
  });
});

test('a delayed job waits its time', async () => {
  const { queue, events, work } = await setUp();
  const job = await queue.add('later', {}, { delay: 150 });
  expect(await job.getState()).toBe('delayed');
  work(async () => Date.now());
  expect(await job.waitUntilFinished(events)).toBeGreaterThanOrEqual(job.timestamp + 150);
});

test('a failing job is retried with backoff, until its attempts run out', async () => {
  const { queue, events, work } = await setUp();
  const starts: number[] = [];
  work(async () => {
    throw new Error(`attempt ${starts.push(Date.now())}`);
  });
  const job = await queue.add('doomed', {}, { attempts: 3, backoff: { type: 'exponential', delay: 40 } });
  await expect(job.waitUntilFinished(events)).rejects.toThrow('attempt 3');
  expect(starts[1] - starts[0]).toBeGreaterThanOrEqual(40);
  expect(starts[2] - starts[1]).toBeGreaterThanOrEqual(80);
  expect(await queue.getJob(job.id!)).toMatchObject({ attemptsMade: 3, failedReason: 'attempt 3' });
});

test('jobs run in order of priority', async () => {
  const { queue, work } = await setUp();
  await queue.addBulk(
    [5, 1, 9, 1, 3].map((priority, i) => ({ name: `${priority}.${i}`, data: {}, opts: { priority } })),
  );
  const order: string[] = [];
  work(async (job) => order.push(job.name));
  await expect.poll(() => order, PATIENCE).toEqual(['1.1', '1.3', '3.4', '5.0', '9.2']);
});

test('a parent runs after its children, and sees their results', async () => {
  const { connection, events, work } = await setUp();
  const leaf = (value: number) => ({ name: 'leaf', queueName: 'work', data: { value } });
  const sum = (...children: ReturnType<typeof leaf>[]) => ({ ...leaf(0), name: 'sum', children });
  const { job } = await closing(new FlowProducer({ connection })).add(sum(leaf(1), sum(leaf(2), leaf(4))));
  expect(await job.getState()).toBe('waiting-children');
  work(async (each) => Object.values<number>(await each.getChildrenValues()).reduce((a, b) => a + b, each.data.value));
  expect(await job.waitUntilFinished(events)).toBe(7);
});

test('a scheduler repeats a job up to its limit', async () => {
  const { queue, work } = await setUp();
  await queue.upsertJobScheduler('tick', { every: 50, limit: 3 }, { name: 'tick' });
  await queue.upsertJobScheduler('yearly', { pattern: '0 0 1 1 *' });
  work(async () => {});
  await expect.poll(() => queue.getCompletedCount(), PATIENCE).toBe(3);
  expect(await queue.getDelayedCount()).toBe(1);
  await queue.removeJobScheduler('yearly');
  expect(await queue.getDelayedCount()).toBe(0);
});

test('events tell the life of a job', async () => {
  const { queue, events, work } = await setUp();
  const seen: string[] = [];
  for (const name of ['added', 'waiting', 'active', 'progress', 'completed', 'drained'] as const)
    events.on(name, () => seen.push(name));
  await queue.add('job', {});
  work((job) => job.updateProgress(50));
  await expect.poll(() => seen, PATIENCE).toEqual(['added', 'waiting', 'active', 'progress', 'completed', 'drained']);
});

test('a queue deduplicates, pauses and is obliterated', async () => {
  const { queue } = await setUp();
  await queue.pause();
  for (let i = 0; i < 3; i++) await queue.add('once', {}, { deduplication: { id: 'same' } });
  expect([await queue.isPaused(), await queue.count()]).toEqual([true, 1]);
  await queue.obliterate();
  expect(await queue.count()).toBe(0);
});
