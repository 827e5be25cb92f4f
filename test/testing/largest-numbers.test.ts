// Whatever the engine stores it must load again, also after a write to a number that was at its largest.
import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { dump, seed } from '../../src/testing/index.js';

const LARGEST = Number.MAX_SAFE_INTEGER;
const INT64_MAX = 2n ** 63n - 1n;

function start(options = {}) {
  const engine = createEngine({ seed: 1, clock: 'manual', ...options });
  return { engine, redis: engine.connect() };
}

/** An engine whose key `k` is what `command` makes, with some parts of its fixture changed. */
function changed(command, change) {
  const { engine, redis } = start();
  redis.call(...command);
  const { module, value } = dump(engine).k;
  seed(engine, { k: { module, value: { ...value, ...change(value) } } });
  return { engine, redis };
}

/** Loads `k` from its fixture and from its DUMP, and gives the fixture. */
function reloaded({ engine, redis }) {
  const stored = JSON.parse(JSON.stringify(dump(engine)));
  const copy = start();
  seed(copy.engine, stored);
  expect(dump(copy.engine)).toEqual(stored);
  copy.redis.call('RESTORE', 'k', 0, redis.binary.call('DUMP', 'k'), 'REPLACE');
  expect(dump(copy.engine)).toEqual(dump(engine));
  return stored.k;
}

test.each([LARGEST, 2 ** 53])("a cuckoo filter's counts stay at their largest, from %d", (count) => {
  const filter = changed(['CF.ADD', 'k', 'a'], () => ({ items: count, deletes: count }));
  filter.redis.cfDel('k', 'a');
  filter.redis.call('CF.INSERT', 'k', 'ITEMS', 'b', 'c');
  expect(reloaded(filter).value).toMatchObject({ items: LARGEST, deletes: LARGEST });
});

test.each([LARGEST, 2 ** 53])("a t-digest's count of merges stays at its largest, from %d", (merges) => {
  const digest = changed(['TDIGEST.CREATE', 'k'], () => ({ merges }));
  digest.redis.call('TDIGEST.ADD', 'k', 1, 2);
  digest.redis.call('TDIGEST.QUANTILE', 'k', 0.5);
  expect(reloaded(digest).value.merges).toBe(LARGEST);
});

test.each([
  ['light', 16, () => 1],
  ['too steep to join', 16, (i) => 250 ** Math.floor(Math.min(i, 15 - i) * 0.9)],
  ['light, and as many as may be stored', 64, () => 1],
])('a t-digest that is full of centroids, %s, takes more', (_, length, weightAt) => {
  const centroids = Array.from({ length }, (_, i) => [i, weightAt(i)]);
  const digest = changed(['TDIGEST.CREATE', 'k', 'COMPRESSION', 1], () => ({ centroids, min: 0, max: length }));
  for (const value of [-1, 100, 7.5]) digest.redis.call('TDIGEST.ADD', 'k', value);
  const { centroids: merged, buffer } = reloaded(digest).value;
  const weightOf = (pairs) => pairs.reduce((sum, [, weight]) => sum + weight, 0);
  expect(weightOf([...merged, ...buffer])).toBe(weightOf(centroids) + 3);
});

test("a Bloom filter's layers may hold more than 2^53 items together", () => {
  const filter = changed(['BF.RESERVE', 'k', 0.01, 10], ({ layers: [layer] }) => ({
    layers: [{ ...layer, errorRate: 1 - 1e-12, capacity: LARGEST, items: LARGEST }, layer],
  }));
  filter.redis.bfAdd('k', 'a');
  expect(reloaded(filter).value.layers.map(({ items }) => items)).toEqual([LARGEST, 1]);
});

test.each([
  [INT64_MAX, 2n ** 63n + 1n],
  [2n ** 64n - 2n, 2n ** 64n - 1n],
])('a stream that has had %d entries takes more', (count, after) => {
  const stream = start();
  const groups = { g: { lastId: '1-1', entriesRead: String(count) } };
  seed(stream.engine, { k: { stream: [{ id: '1-1', fields: { a: 1 } }], entriesAdded: String(count), groups } });
  for (const id of ['2-1', '3-1']) stream.redis.call('XADD', 'k', id, 'a', 1);
  stream.redis.call('XREADGROUP', 'GROUP', 'g', 'c', 'NOACK', 'STREAMS', 'k', '>');
  expect(reloaded(stream).entriesAdded).toBe(String(after));
});

test.each([
  ['redis-8.8', 2 ** 46 - 1],
  ['valkey-9.1', 2 ** 50],
])('on %s, the longest TTLs load at a later time', (profile, fieldDeadline) => {
  const { engine, redis } = start({ profile });
  redis.call('HSET', 'k', 'f', 1);
  redis.call('HPEXPIREAT', 'k', fieldDeadline, 'FIELDS', 1, 'f');
  redis.call('PEXPIREAT', 'k', INT64_MAX);
  const stored = dump(engine);
  engine.clock.advance(1000);
  seed(engine, stored);
  expect(redis.call('PEXPIRETIME', 'k')).toBe(INT64_MAX);
  expect(redis.call('HPEXPIRETIME', 'k', 'FIELDS', 1, 'f')).toEqual([2 ** 46 - 1]);
});

test('a vector set whose last id is the largest takes more', () => {
  const { redis } = start();
  redis.vadd('v', 'a', [1, 2]);
  // The id 1, which the element's version follows. A checksum of zeros is not checked.
  const hex = Buffer.from(redis.dump('v')).toString('hex').replace('02010280', '0281001fffffffffffff0280');
  expect(hex).toContain('001fffff');
  redis.call('RESTORE', 'k', 0, Buffer.from(hex.slice(0, -16).padEnd(hex.length, '0'), 'hex'));
  for (const name of ['b', 'c']) redis.vadd('k', name, [2, 1]);
  redis.call('RESTORE', 'copy', 0, redis.dump('k'));
  expect(redis.vsim('copy', [1, 2]).sort()).toEqual(['a', 'b', 'c']);
});
