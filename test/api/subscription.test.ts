import { afterEach, describe, expect, test, vi } from 'vitest';
import { createEngine } from '../../src/index.js';

function setUp(options = {}) {
  const engine = createEngine({ seed: 1, clock: 'manual', ...options });
  return { engine, listener: engine.connect(), redis: engine.connect() };
}

const texts = (subscription) => subscription.take().map(({ message }) => message);
const EXPIRY_EVENTS = { config: { 'notify-keyspace-events': 'Ex' } };

afterEach(() => vi.useRealTimers());

describe('subscriptions', () => {
  test('each kind gets its own messages', () => {
    const { listener, redis } = setUp();
    const channels = listener.subscribe(['é', 'b']);
    const patterns = listener.psubscribe('*');
    const shards = listener.ssubscribe('é');
    expect(redis.publish('é', 1)).toBe(2);
    expect(redis.spublish('é', 'ü')).toBe(1);
    expect(channels.take()).toEqual([{ channel: 'é', message: '1' }]);
    expect(channels.take()).toEqual([]);
    expect(patterns.take()).toEqual([{ pattern: '*', channel: 'é', message: '1' }]);
    expect(shards.take()).toEqual([{ channel: 'é', message: 'ü' }]);
    expect(redis.pubsubChannels().sort()).toEqual(['b', 'é']);
    expect(redis.pubsubShardchannels('é*')).toEqual(['é']);
    expect(redis.pubsubNumsub('b', 'c')).toEqual({ b: 1, c: 0 });
    expect(redis.pubsubShardnumsub('é')).toEqual({ é: 1 });
    expect(redis.pubsubNumpat()).toBe(1);
    expect([listener.unsubscribe('b'), listener.punsubscribe(), listener.sunsubscribe()]).toEqual([2, 1, 0]);
    expect([channels.closed, patterns.closed, shards.closed]).toEqual([false, true, true]);
  });

  test('the binary view gives bytes', () => {
    const { listener, redis } = setUp();
    const channel = Uint8Array.of(255);
    const subscription = listener.binary.subscribe(channel);
    redis.publish(channel, Uint8Array.of(254));
    expect(subscription.take()).toEqual([{ channel, message: Uint8Array.of(254) }]);
    subscription.unsubscribe();
    expect(redis.pubsubChannels()).toEqual([]);
  });

  test('a listener runs before publish returns, and may send commands', () => {
    const { listener, redis } = setUp();
    listener.subscribe('c', ({ message }) => redis.set('last', message));
    redis.multi().publish('c', 'one').publish('c', 'two').exec();
    expect(redis.get('last')).toBe('two');
  });

  test.each(['before', 'after'])('a listener can end its subscription %s it makes the next', (when) => {
    const { listener, redis } = setUp();
    const heard = [];
    let second = null;
    const first = listener.subscribe('c', ({ message }) => {
      heard.push(message);
      if (when === 'before') first.unsubscribe();
      second = listener.subscribe('c');
      first.unsubscribe();
    });
    redis.multi().publish('c', 'one').publish('c', 'two').exec();
    redis.publish('c', 'three');
    expect([heard, texts(second)]).toEqual([['one'], ['three']]);
  });

  test('a shared channel is left with its last subscription', () => {
    const { listener, redis } = setUp();
    const [first, second] = [listener.subscribe(['c', 'c']), listener.subscribe('c')];
    first.unsubscribe();
    redis.publish('c', 'x');
    expect([texts(first), texts(second)]).toEqual([[], ['x']]);
    expect(() => listener.get('k')).toThrow("Can't execute 'get'");
    second.unsubscribe();
    expect(listener.get('k')).toBeNull();
  });

  test.each(['reset', 'close', 'quit'])('%s ends a loop, after what was queued', async (ending) => {
    const { listener, redis } = setUp();
    const subscription = listener.subscribe('c');
    const heard = [];
    const loop = (async () => {
      for await (const { message } of subscription) heard.push(message);
    })();
    redis.publish('c', 'one');
    redis.publish('c', 'two');
    listener[ending]();
    await loop;
    expect(heard).toEqual(['one', 'two']);
  });

  test('expired arrives on the real clock with no command, and leaving the loop unsubscribes', async () => {
    const { listener, redis } = setUp({ ...EXPIRY_EVENTS, clock: 'system' });
    const subscription = listener.subscribe('__keyevent@0__:expired');
    redis.set('k', 'v');
    redis.pexpire('k', 5);
    for await (const { message } of subscription) {
      expect(message).toBe('k');
      break;
    }
    expect(redis.pubsubChannels()).toEqual([]);
  });

  test('expired arrives under fake timers, and then no timer is left', () => {
    vi.useFakeTimers();
    const { listener, redis } = setUp({ ...EXPIRY_EVENTS, clock: 'system' });
    const subscription = listener.subscribe('__keyevent@0__:expired');
    redis.set('k', 'v');
    redis.expire('k', 3600);
    vi.runAllTimers();
    expect(texts(subscription)).toEqual(['k']);
  });

  test("a monitor's lines are not messages", () => {
    const { listener, redis } = setUp();
    listener.hello(3);
    const subscription = listener.psubscribe('*');
    listener.call('MONITOR');
    redis.publish('c', 'x');
    expect(texts(subscription)).toEqual(['x']);
  });

  test('misuse is refused', async () => {
    const { listener } = setUp();
    expect(() => listener.subscribe('a', 'b')).toThrow('Give several channels as an array');
    expect(() => listener.subscribe([])).toThrow('wrong number of arguments');
    const subscription = listener.subscribe('c', () => {});
    await expect(subscription[Symbol.asyncIterator]().next()).rejects.toThrow('to its listener');
  });
});

describe('invalidations', () => {
  test('reach the tracking client in RESP3', () => {
    const { listener, redis } = setUp();
    listener.hello(3);
    listener.clientTracking('on', { optin: true });
    const invalidations = listener.invalidations();
    listener.get('untracked');
    listener.clientCaching('yes');
    listener.get('k');
    redis.set('untracked', 1);
    redis.set('k', 1);
    redis.flushall();
    expect(invalidations.take()).toEqual([['k'], null]);
    listener.close();
    expect(invalidations.closed).toBe(true);
  });

  test('can be redirected to a RESP2 subscriber', () => {
    const { listener, redis } = setUp();
    const redirect = listener.hello().id;
    const messages = listener.subscribe('__redis__:invalidate');
    const invalidations = listener.invalidations();
    redis.clientTracking('on', { redirect, bcast: true, prefix: ['b', 'a'] });
    expect(redis.clientGetredir()).toBe(redirect);
    expect(redis.clientTrackinginfo()).toEqual({ flags: ['on', 'bcast'], redirect, prefixes: ['a', 'b'] });
    redis.set('a1', 1);
    redis.set('c', 1);
    expect([invalidations.take(), messages.take()]).toEqual([[['a1']], []]);
  });
});
