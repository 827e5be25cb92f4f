import { expect, onTestFinished, test, vi } from 'vitest';
import Redis from '../../src/node/ioredis.js';
import { addProductionChecks, ProductionViolation, seed } from '../../src/testing/index.js';
import { names, start } from './support.js';

function violationsOf(script, options = {}) {
  const { engine, redis } = start();
  seed(engine, { large: { set: names('m', 1001) }, small: { set: names('m', 1000) }, text: 'x'.repeat(5000) });
  const seen = [];
  addProductionChecks(engine, { ...options, onViolation: (violation) => seen.push(violation) });
  for (const request of script.split('; ')) redis.call(...request.split(' '));
  return seen;
}

test.each([
  ['keys *', ['keys']],
  ["eval redis.pcall('keys','*') 0", ['keys']],
  ['multi; keys *; exec', ['keys']],
  ['multi; keys *; discard; scan 0', []],
  ['mget a b', ['crossSlot']],
  ['mset {u}a b {u}c d; get a; get b; mget a a', []],
  ['eval return 2 a b', ['crossSlot']],
  ['sort l store m', ['crossSlot']],
  ['multi; get a; get b; exec', ['crossSlot']],
  ['multi; mget a b; exec', ['crossSlot']],
  ['multi; get {u}a; get {u}b; ping; exec', []],
  ['del large', ['largeDel']],
  ['del small large', ['crossSlot', 'largeDel']],
  ["eval redis.call('del','large') 0", ['largeDel']],
  ['del small; del text; del missing; unlink large', []],
  ['config set lazyfree-lazy-user-del yes; del large', []],
])('%s', (script, checks) => {
  expect(violationsOf(script).map(({ check }) => check)).toEqual(checks);
});

test('each check can be turned off, and the size chosen', () => {
  expect(violationsOf('keys *; del a large', { keys: false, crossSlot: false, largeDel: false })).toEqual([]);
  const [{ message, command }] = violationsOf('del small', { largeDel: 10 });
  expect(message).toBe('DEL "small" blocks the server while it frees a set of 1000 elements. Use UNLINK.');
  expect(command.args).toEqual(['DEL', 'small']);
  expect(() => violationsOf('ping', { largeDel: true })).toThrow('largeDel must be');
  expect(() => violationsOf('ping', { crossslot: false })).toThrow('Unknown option');
});

/** Takes unhandled rejections from the runner for the length of a test. */
function catchRejections() {
  const runners = process.listeners('unhandledRejection');
  const raised = [];
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', (error) => raised.push(error));
  onTestFinished(() => {
    process.removeAllListeners('unhandledRejection');
    for (const listener of runners) process.on('unhandledRejection', listener);
  });
  return raised;
}

test.each([
  ['keys *', 'ERR KEYS "*" blocks the server'],
  ['del large', 'ERR DEL "large" blocks the server'],
  ['mset a 1 b 2', 'ERR MSET would fail with CROSSSLOT'],
  ['blpop a b 0', 'ERR BLPOP would fail with CROSSSLOT'],
  ['multi; set a 1; set b 2; exec', 'EXECABORT Transaction discarded because of: EXEC would fail with CROSSSLOT'],
  ["eval redis.call('del','large') 0", 'ERR DEL "large" blocks the server'],
])('by default %s is refused, and raised before the reply where no caller can catch it', async (script, message) => {
  const raised = catchRejections();
  const { engine, redis: typed } = start();
  seed(engine, { large: { set: names('m', 1001) } });
  const checks = addProductionChecks(engine);
  const requests = script.split('; ').map((request) => request.split(' '));
  for (const redis of [typed, new Redis({ engine })]) {
    await expect(async () => {
      for (const request of requests) await redis.call(...request);
    }).rejects.toThrow(message);
  }
  // The typed client only throws.
  expect(raised).toEqual([expect.any(ProductionViolation)]);
  checks.remove();
  expect(typed.keys('*')).toEqual(['large']);
});

test("a refusal inside a transaction is that command's reply, and every set of checks sees it", () => {
  const { engine, redis } = start();
  const seen = [];
  addProductionChecks(engine);
  addProductionChecks(engine, { onViolation: ({ check }) => seen.push(check) });
  for (const request of [['multi'], ['keys', '*'], ['incr', 'n']]) redis.call(...request);
  expect(redis.call('exec')).toEqual([expect.objectContaining({ message: expect.stringContaining('KEYS') }), 1]);
  expect(seen).toEqual(['keys']);
});

test('with onViolation the command runs, and what onViolation throws cannot be caught by the caller', async () => {
  const raised = catchRejections();
  const { engine, redis } = start();
  addProductionChecks(engine, { onViolation: (violation) => expect.unreachable(violation.message) });
  expect(redis.keys('a*')).toEqual([]);
  await vi.waitUntil(() => raised.length > 0);
  expect(raised).toEqual([expect.objectContaining({ message: expect.stringContaining('KEYS "a*"') })]);
});
