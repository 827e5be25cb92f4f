import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';

test('scripts', () => {
  const redis = createEngine().connect();
  expect(redis.eval('return {KEYS[1], ARGV[1], #ARGV[2]}', { keys: ['k'], args: [5, 'é'] })).toEqual(['k', '5', 2]);
  expect(redis.eval('return 2^60')).toBe(2n ** 60n);
  expect(() => redis.evalRo("return redis.call('DEL', 'k')")).toThrow('Write commands are not allowed');
  const sha = redis.scriptLoad('return ARGV[1]');
  expect(redis.scriptExists(sha, 'none')).toEqual([1, 0]);
  expect([redis.evalsha(sha, { args: ['a'] }), redis.evalshaRo(sha)]).toEqual(['a', null]);
  expect(redis.scriptFlush()).toBe('OK');
  expect(() => redis.evalsha(sha)).toThrow(expect.objectContaining({ code: 'NOSCRIPT' }));
});

test('keys and args must be named, and be arrays', () => {
  const redis = createEngine().connect();
  expect(() => redis.eval('return 1', 1 as never)).toThrow(TypeError);
  expect(() => redis.eval('return 1', { args: 'abc' as never })).toThrow('must be arrays');
  expect(() => redis.eval('return 1', { arguments: [] } as never)).toThrow("Unknown option 'arguments'");
});

test('functions', () => {
  const redis = createEngine().connect();
  const code =
    "#!lua name=lib\nredis.register_function{function_name='first', flags={'no-writes'}, callback=function(keys) return keys[1] end}";
  expect([redis.functionLoad(code), redis.functionLoad(code, { replace: true })]).toEqual(['lib', 'lib']);
  expect([redis.fcall('first', { keys: ['a'] }), redis.fcallRo('first')]).toEqual(['a', null]);
  const functions = [{ name: 'first', description: null, flags: ['no-writes'] }];
  expect(redis.functionList()).toEqual([{ name: 'lib', functions }]);
  expect(redis.functionList({ libraryName: 'l*', withCode: true })).toEqual([{ name: 'lib', functions, code }]);
  expect(redis.functionStats()).toEqual({ libraries: 1, functions: 1 });
  expect([redis.functionDelete('lib'), redis.functionFlush(), redis.functionList()]).toEqual(['OK', 'OK', []]);
});
