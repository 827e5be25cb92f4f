import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { LIBRARY } from '../rdb/dataset.js';

const connect = (config = {}) => createEngine({ clock: 'manual', now: 1_000_000_000, config }).connect();

test('a dump is bytes in either view, and restores with each option', () => {
  const redis = connect();
  redis.set('k', 'é');
  const dumped = redis.dump('k');
  expect([dumped.constructor, redis.binary.dump('k'), redis.dump('none')]).toEqual([Uint8Array, dumped, null]);
  expect(redis.restore('copy', 500, dumped, { idleTime: 7 })).toBe('OK');
  expect([redis.objectIdletime('copy'), redis.pttl('copy'), redis.get('copy')]).toEqual([7, 500, 'é']);
  expect(() => redis.restore('copy', 0, dumped)).toThrow(expect.objectContaining({ code: 'BUSYKEY' }));
  redis.restoreAsking('copy', 1_000_000_900, dumped, { replace: true, absTtl: true });
  expect(redis.pttl('copy')).toBe(900);
  const counting = connect({ 'maxmemory-policy': 'allkeys-lfu' });
  counting.restore('k', 0, dumped, { freq: 99 });
  expect(counting.objectFreq('k')).toBe(99);
});

test('libraries pass from one engine to another', () => {
  const [from, to] = [connect(), connect()];
  from.functionLoad(LIBRARY);
  expect([to.functionRestore(from.functionDump()), to.fcall('total')]).toEqual(['OK', 42]);
  expect(() => to.functionRestore(from.functionDump())).toThrow('already exists');
  expect(to.functionRestore(from.functionDump(), { replace: true })).toBe('OK');
  to.functionRestore(connect().functionDump(), { flush: true });
  expect(to.functionStats().libraries).toBe(0);
});
