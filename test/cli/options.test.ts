import { expect, test } from 'vitest';
import { parseConfigArguments } from '../../src/cli/options.js';

test('reads parameters as redis-server does', () => {
  const words = ['--HZ', '5', '--save', '', '--a=b=c', '--limit', 'pubsub', '1mb', '--size', '-2'];
  expect(parseConfigArguments(words)).toEqual({ hz: '5', save: '', a: 'b=c', limit: 'pubsub 1mb', size: '-2' });
});

test('names a stray word or a missing value', () => {
  expect(() => parseConfigArguments(['redis.conf'])).toThrow("unexpected 'redis.conf'");
  expect(() => parseConfigArguments(['--hz', '--timeout', '1'])).toThrow('--hz needs a value');
});
