import { expect, onTestFinished, test, vi } from 'vitest';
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

test.each([
  ['by default', undefined],
  ['when onViolation throws', (violation) => expect.unreachable(violation.message)],
])('%s a violation goes where the caller cannot catch it', async (_, onViolation) => {
  const runners = process.listeners('unhandledRejection');
  const raised = [];
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', (error) => raised.push(error));
  onTestFinished(() => {
    process.removeAllListeners('unhandledRejection');
    for (const listener of runners) process.on('unhandledRejection', listener);
  });
  const { engine, redis } = start();
  const checks = addProductionChecks(engine, { onViolation });
  expect(redis.keys('a*')).toEqual([]);
  checks.remove();
  redis.keys('b*');
  await vi.waitUntil(() => raised.length > 0);
  expect(raised).toEqual([expect.objectContaining({ message: expect.stringContaining('KEYS "a*"') })]);
  expect(raised[0] instanceof ProductionViolation).toBe(onViolation === undefined);
});
