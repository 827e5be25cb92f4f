jest.mock('ioredis', () => require('keyspace-engine/ioredis'));
jest.useFakeTimers();

const { logIn, whoIs, redis } = require('./logins.js');

afterEach(() => redis.flushall());

test('the client becomes ready', async () => {
  if (redis.status !== 'ready') await new Promise((resolve) => redis.once('ready', resolve));
  expect(await redis.ping()).toBe('PONG');
});

test('a login lasts an hour', async () => {
  await logIn('t1', 'ada');
  expect(await whoIs('t1')).toBe('ada');
  jest.advanceTimersByTime(3_600_001);
  expect(await whoIs('t1')).toBeNull();
});

test('a blocking call times out', async () => {
  const popped = redis.blpop('jobs', 60);
  jest.runAllTimers();
  expect(await popped).toBeNull();
});
