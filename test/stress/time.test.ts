import { afterEach, describe, expect, test, vi } from 'vitest';
import { createEngine } from '../../src/index.js';

const TEN_YEARS = 10 * 365 * 86_400_000;
const NOW = 1_800_000_000_000;

afterEach(() => void vi.useRealTimers());

test('a million keys due at one instant go a share each tick, and take no other key with them', () => {
  const engine = createEngine({ seed: 1, clock: 'manual', now: NOW });
  const redis = engine.connect();
  for (let i = 0; i < 1_000_000; i++) redis.set(`due:${i}`, 'v', { pxat: NOW + 1000 });
  redis.set('later', 'v', { pxat: NOW + 3_600_000 });

  engine.clock.advance(1100);
  expect(redis.dbsize()).toBeGreaterThan(950_000);
  expect(redis.exists('due:0', 'due:999999')).toBe(0);

  let writes = 0;
  while (redis.dbsize() > writes + 1 && writes < 100) {
    redis.set(`meanwhile:${writes++}`, 'v');
    engine.clock.advance(100);
  }
  expect(redis.keys('meanwhile:*')).toHaveLength(writes);
  expect([redis.dbsize(), redis.get('later')]).toEqual([writes + 1, 'v']);
  expect(redis.call('INFO', 'stats')).toContain('expired_keys:1000000\r');
});

describe.each(['advance', 'the system clock'])('a jump by %s', (way) => {
  function start() {
    vi.useFakeTimers({ now: NOW });
    const engine = createEngine({ seed: 1 });
    const redis = engine.connect();
    redis.set('plain', 'v');
    redis.set('minute', 'v', { px: 60_000 });
    redis.set('long', 'v', { px: 2 * TEN_YEARS });
    redis.hset('hash', { minute: 'v', plain: 'v' });
    redis.call('HPEXPIRE', 'hash', 60_000, 'FIELDS', 1, 'minute');
    const jump = (ms) => (way === 'advance' ? engine.clock.advance(ms) : vi.setSystemTime(Date.now() + ms));
    return { redis, jump, firstId: redis.call('XADD', 'stream', '*', 'f', 'v'), wait: engine.connect().blpop('q', 5) };
  }

  test('of ten years forward ends what was due, and nothing else', async () => {
    const { redis, jump, wait } = start();
    jump(TEN_YEARS);
    expect(redis.keys('*').sort()).toEqual(['hash', 'long', 'plain', 'stream']);
    expect([redis.pttl('long'), redis.hkeys('hash')]).toEqual([TEN_YEARS, ['plain']]);
    expect(await wait).toBeNull();
  });

  test('of ten years back keeps every deadline, the order of stream ids, and the length of a wait', async () => {
    const { redis, jump, firstId, wait } = start();
    jump(-TEN_YEARS);
    expect([redis.dbsize(), redis.pttl('minute')]).toEqual([5, TEN_YEARS + 60_000]);
    expect([firstId, redis.call('XADD', 'stream', '*', 'f', 'v')]).toEqual([`${NOW}-0`, `${NOW}-1`]);
    redis.set('new', 'v', { px: 1000 });
    await vi.advanceTimersByTimeAsync(5100);
    expect(await wait).toBeNull();
    expect(redis.dbsize()).toBe(5);
  });
});
