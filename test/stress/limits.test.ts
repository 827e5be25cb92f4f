// The limits of docs/limits.md.
import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

const REFUSAL = 'ERR value is out of range: a negative count can give at most 1,000,000 picks and 256 MB';
const MEGABYTE = 'x'.repeat(1024 * 1024);

test.each([
  ['SRANDMEMBER', (member) => ['SADD', 'k', member], []],
  ['HRANDFIELD', (member) => ['HSET', 'k', member, ''], []],
  ['HRANDFIELD', (value) => ['HSET', 'k', '', value], ['WITHVALUES']],
  ['ZRANDMEMBER', (member) => ['ZADD', 'k', 1, member], []],
  ['ZRANDMEMBER', (member) => ['ZADD', 'k', 1, member], ['WITHSCORES']],
])('%s repeats its picks up to a count and a size (%#)', (name, create, options) => {
  const redis = createEngine().connect();
  const picks = (count) => redis.call(name, 'k', count, ...options).length / (1 + options.length);
  redis.call(...create(MEGABYTE));
  expect(picks(-256)).toBe(256);
  expect(() => picks(-257)).toThrow(REFUSAL);
  expect(() => picks(-1_000_000)).toThrow(REFUSAL);

  redis.del('k');
  redis.call(...create('x'));
  expect(picks(-1_000_000)).toBe(1_000_000);
  expect(() => picks(-1_000_001)).toThrow(REFUSAL);
});

test('a string grows to 512 MB, and one too long for JavaScript is read in parts', () => {
  const redis = createEngine().connect();
  expect(redis.setrange('k', 2 ** 29 - 1, 'x')).toBe(2 ** 29);
  expect(() => redis.append('k', 'x')).toThrow('exceeds maximum allowed size');
  expect(() => redis.setrange('k', 2 ** 29, 'x')).toThrow('exceeds maximum allowed size');
  expect(() => redis.setbit('k', 2 ** 32, 1)).toThrow('bit offset is not an integer or out of range');
  expect(() => redis.get('k')).toThrow('ERR string is too long to read at once; use GETRANGE');
  expect(redis.getrange('k', -2, -1)).toBe('\0x');
});

test('LCS refuses a table of over 512 MB', () => {
  const redis = createEngine().connect();
  redis.set('k', 'x'.repeat(11_585));
  expect(() => redis.call('LCS', 'k', 'k')).toThrow('ERR Insufficient memory');
});

test('a glob has up to 1,000 runs of stars, and never retries them all', () => {
  const redis = createEngine().connect();
  redis.set('a'.repeat(2000), '');
  const patterns = [`${'*a'.repeat(1000)}*`, `${'*a'.repeat(1001)}*`, `${'*a'.repeat(1000)}b`];
  expect(patterns.map((pattern) => redis.keys(pattern).length)).toEqual([1, 0, 0]);
});

test('databases and the clock have bounds', () => {
  expect(() => createEngine({ config: { databases: 65_537 } })).toThrow('between 1 and 65536');
  expect(() => createEngine({ now: -1 })).toThrow('between 1970 and the year 275760');
  const { clock } = createEngine({ clock: 'manual', now: 8.64e15 });
  expect(() => clock.advance(1)).toThrow('between 1970 and the year 275760');
  expect(clock.now()).toBe(8.64e15);
});
