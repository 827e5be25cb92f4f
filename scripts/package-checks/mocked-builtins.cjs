// Chunks are loaded in the middle of a test, and must not take the test's mocks for Node's modules.
jest.mock('node:perf_hooks', () => {
  throw new Error('The mock was loaded');
});
const fs = require('node:fs');

afterEach(() => jest.restoreAllMocks());

test('an entry loads while fs is spied on', () => {
  jest.spyOn(fs, 'readFileSync').mockReturnValue('{}');
  expect(require('keyspace-engine').createEngine().connect().hset('h', { a: 1 })).toBe(1);
});

test('a shared engine loads beside a mocked module', () => {
  expect(require('keyspace-engine/node').sharedEngine().connect().set('k', 'v')).toBe('OK');
});
