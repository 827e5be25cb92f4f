import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { startTrace } from '../../src/lab/index.js';
import { ofKind } from './support.js';

function traced(options = {}) {
  const engine = createEngine({ seed: 1, clock: 'manual' });
  return { engine, redis: engine.connect(), trace: startTrace(engine, options) };
}

const members = (count: number) => Array.from({ length: count }, (_, i) => `m${i}`);

test('records every client, and hands each step over once', () => {
  const { engine, redis, trace } = traced();
  redis.set('a', '1');
  engine.connect().get('a');
  expect(trace.take().steps.map(({ event }) => event.kind)).toEqual([
    ...['command-started', 'key-hashed', 'chain-walked', 'resize-begun', 'entry-added'],
    ...['command-started', 'key-hashed', 'chain-walked'],
  ]);
  expect(trace.take()).toEqual({ steps: [], omitted: 0 });
});

test('only counts the steps past its limit', () => {
  const { redis, trace } = traced({ limit: 2 });
  redis.set('a', '1');
  const { steps, omitted } = trace.take();
  expect([steps.length, omitted]).toEqual([2, 3]);
});

test('steps are plain data', () => {
  const { redis, trace } = traced();
  redis.set('a', '1', { ex: 5 });
  redis.scan('0');
  const { steps } = trace.take();
  expect(JSON.parse(JSON.stringify(steps))).toEqual(steps);
});

test('a view of 100,000 keys is about as small as one of 100', () => {
  const sizeAt = (keys: number) => {
    const engine = createEngine({ seed: 1, clock: 'manual' });
    const redis = engine.connect();
    for (let i = 0; i < keys; i++) redis.set(`k${i}`, 'v', { ex: 100 });
    const view = startTrace(engine).view();
    expect([view.keyCount, view.deadlines.count]).toEqual([keys, keys]);
    return JSON.stringify(view).length;
  };
  expect(sizeAt(100_000)).toBeLessThan(2 * sizeAt(100));
});

test('stop ends the recording, keeps what there is, and leaves a later trace alone', () => {
  const { engine, redis, trace } = traced();
  expect(() => startTrace(engine)).toThrow('already being traced');
  redis.ping();
  trace.stop();
  const later = startTrace(engine);
  trace.stop();
  redis.get('a');
  expect(trace.take().steps.map(({ sentence }) => sentence)).toEqual(['The engine runs ping.']);
  expect(later.take().steps).toHaveLength(3);
});

test('refuses bad arguments, and is then not tracing', () => {
  const engine = createEngine();
  expect(() => startTrace({} as never)).toThrow('Expected an engine');
  expect(() => startTrace(engine, { limit: 0 })).toThrow('limit must be a whole number above 0');
  expect(() => startTrace(engine, { limits: 1 } as never)).toThrow('limits');
  expect(() => startTrace(engine).free(1.5)).toThrow('elements must be a whole number above 0');
});

describe('background work', () => {
  /** Leaves a key to expire, a resize to finish and a value to free. */
  function heldWithWork() {
    const { engine, redis, trace } = traced();
    redis.call('SADD', 'big', ...members(5000));
    trace.hold();
    redis.unlink('big');
    redis.set('dying', 'x', { px: 10 });
    for (const key of members(16)) redis.set(key, 'x');
    const work = () => {
      const { deadlines, dict, lazyFree } = trace.view();
      return { dead: deadlines.count, isResizing: dict.target !== undefined, queued: lazyFree.count };
    };
    trace.take();
    engine.clock.advance(60_000);
    return { engine, redis, trace, work };
  }

  test('waits while it is held', () => {
    const { trace, work } = heldWithWork();
    expect(work()).toEqual({ dead: 1, isResizing: true, queued: 1 });
    expect(trace.take().steps).toEqual([]);
    expect(trace.view().isBackgroundHeld).toBe(true);
  });

  test('holding does not keep a dead key readable', () => {
    expect(heldWithWork().redis.get('dying')).toBe(null);
  });

  test('a tick expires and rehashes, and frees nothing', () => {
    const { trace, work } = heldWithWork();
    trace.tick();
    expect(work()).toEqual({ dead: 0, isResizing: false, queued: 1 });
  });

  test('is freed a slice, or any number of elements, at a time', () => {
    const { engine, trace, work } = heldWithWork();
    const bytes = [trace.view().usedBytes];
    for (const elements of [4, undefined, undefined]) {
      trace.free(elements);
      engine.clock.advance(1000);
      bytes.push(trace.view().usedBytes);
    }
    expect(ofKind(trace.take().steps, 'value-released').map(({ event }) => event.elements)).toEqual([4, 4096, 900]);
    expect(bytes).toEqual([...new Set(bytes)].sort((a, b) => b - a));
    expect(work()).toEqual({ dead: 1, isResizing: true, queued: 0 });
  });

  test.each(['release', 'stop'] as const)('catches up after %s, with no command to wake it', (end) => {
    const { engine, trace, work } = heldWithWork();
    trace[end]();
    engine.clock.advance(200);
    expect(work()).toEqual({ dead: 0, isResizing: false, queued: 0 });
  });

  test('a stopped trace can no longer hold it', () => {
    const { trace } = traced();
    trace.stop();
    expect(() => trace.hold()).toThrow('This trace has been stopped');
  });
});
