jest.mock('redis', () => require('keyspace-engine/node-redis'));

const { nextJob } = require('./jobs.js');
const { closeSharedEngines, fakeTimerOptions, sharedEngine } = require('keyspace-engine/node-redis');

jest.useFakeTimers(fakeTimerOptions);
afterEach(closeSharedEngines);

test('takes the oldest job', async () => {
  sharedEngine().connect().rpush('jobs', 'a', 'b');
  expect(await nextJob()).toBe('a');
});

test('reports a key of the wrong type', async () => {
  sharedEngine().connect().set('jobs', 'text');
  await expect(nextJob()).rejects.toThrow('The queue is broken');
});
