// The engine is loaded in the middle of a test, and must not take the test's mocks for Node's modules.
jest.mock('node:v8', () => ({}));
const fs = require('node:fs');

afterEach(() => jest.restoreAllMocks());

test('the switch loads an engine beside a mocked module', async () => {
  const redis = new (require('keyspace-engine/ioredis'))();
  expect(await redis.set('k', 'v')).toBe('OK');
  await redis.quit();
});

test('an entry loads while fs is spied on', () => {
  jest.spyOn(fs, 'readFileSync').mockReturnValue('{}');
  expect(require('keyspace-engine').createEngine().connect().hset('h', { a: 1 })).toBe(1);
});
