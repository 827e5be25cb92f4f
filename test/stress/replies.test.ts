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
