import { beforeEach, expect, test } from 'vitest';
import { type Client, createEngine, type Engine } from '../../src/index.js';

const NOW = 1_800_000_000_000;
const entry = (n: number) => ({ id: `${n}-0`, fields: { n: String(n) } });

let engine: Engine;
let redis: Client;

beforeEach(() => {
  engine = createEngine({ seed: 1, clock: 'manual', now: NOW, config: { 'stream-node-max-entries': 2 } });
  redis = engine.connect();
  for (const n of [1, 2, 3, 4, 5]) redis.xadd('s', n, { n });
});

function deliver(count: number) {
  redis.xgroupCreate('s', 'g', 0);
  return redis.xreadgroup('g', 'ann', { s: '>' }, { count });
}

test('adding and listing', () => {
  expect(
    redis.xadd(
      's',
      '*',
      [
        ['é', 'ü'],
        ['__proto__', 1],
      ],
      { maxlen: 3 },
    ),
  ).toBe(`${NOW}-0`);
  expect(redis.xlen('s')).toBe(3);
  expect(redis.xrange('s', '-', 5)).toEqual([entry(4), entry(5)]);
  expect(Object.entries(redis.xrevrange('s', '+', '-', { count: 1 })[0].fields)).toEqual([
    ['é', 'ü'],
    ['__proto__', '1'],
  ]);
  expect(redis.xrange('s', '-', '+', { count: 0 })).toEqual([]);
  expect(redis.xadd('missing', '*', { n: 1 }, { nomkstream: true })).toBeNull();
  expect(() => redis.xadd('s', '*', { n: 1 }, { maxLen: 1 } as never)).toThrow("Unknown option 'maxLen'");
});

test('the binary view keeps bytes and repeated names', () => {
  const [name, first, second] = [255, 1, 2].map((byte) => Uint8Array.of(byte));
  redis.xadd('b', 1, [
    [name, first],
    [name, second],
  ]);
  expect(redis.binary.xread({ b: 0 })).toEqual([
    {
      key: Uint8Array.of(98),
      entries: [
        {
          id: '1-0',
          fields: [
            [name, first],
            [name, second],
          ],
        },
      ],
    },
  ]);
});

test('trimming and deleting', () => {
  deliver(4);
  expect(redis.xtrim('s', { maxlen: 2, approximate: true, limit: 9 })).toBe(2);
  expect(redis.xdelex('s', [3, 9], { acked: true })).toEqual([2, 2]);
  expect(redis.xackdel('s', 'g', [3, 9], { delref: true })).toEqual([1, -1]);
  expect(redis.xtrim('s', { minid: 5 })).toBe(1);
  expect(redis.xdel('s', '5-0')).toBe(1);
  expect(redis.xsetid('s', 9, { entriesadded: 2n ** 60n, maxdeletedid: 7 })).toBe('OK');
  expect(redis.xinfoStream('s')).toMatchObject({ entriesAdded: 2n ** 60n, maxDeletedEntryId: '7-0', firstEntry: null });
});

test('a repeated message is recognised until its time is up', () => {
  expect(redis.xcfgset('s', { idmpDuration: 5, idmpMaxsize: 9 })).toBe('OK');
  const add = () => redis.xadd('s', '*', { n: 1 }, { idmp: ['producer', 'message'] });
  const id = add();
  expect(redis.xidmprecord('s', 'producer', 'alias', id)).toBe('OK');
  expect(redis.xadd('s', '*', { n: 1 }, { idmpauto: 'other' })).toBe(`${NOW}-1`);
  engine.clock.advance(4999);
  expect(add()).toBe(id);
  expect(redis.xinfoStream('s')).toMatchObject({ idmpMaxsize: 9, pidsTracked: 2, iidsTracked: 3, iidsDuplicates: 1 });
  engine.clock.advance(1);
  expect(add()).toBe(`${NOW + 5000}-0`);
});

test('a read returns a promise only with block', async () => {
  expect(redis.xread({ s: 4, missing: 0 })).toEqual([{ key: 's', entries: [entry(5)] }]);
  expect(redis.xread({ s: '$' })).toBeNull();
  const waiting = redis.xread({ s: '$' }, { block: 0 });
  engine.connect().xadd('s', 6, { n: 6 });
  expect(await waiting).toEqual([{ key: 's', entries: [entry(6)] }]);
  const timingOut = redis.xread({ s: '$' }, { block: 100 });
  engine.clock.advance(101);
  expect(await timingOut).toBeNull();
  expect(redis.multi().xread({ s: '$' }, { block: 0 }).xlen('s').exec()).toEqual([null, 6]);
});

test('reading in a group', () => {
  expect(deliver(2)).toEqual([{ key: 's', entries: [entry(1), entry(2)] }]);
  redis.xdel('s', 1);
  expect(redis.xreadgroup('g', 'ann', { s: 0 })![0].entries).toEqual([{ id: '1-0', fields: null }, entry(2)]);
  engine.clock.advance(70);
  expect(redis.xpending('s', 'g')).toEqual({
    count: 2,
    firstId: '1-0',
    lastId: '2-0',
    consumers: [{ name: 'ann', count: 2 }],
  });
  expect(redis.xpending('s', 'g', 2, '+', 9, { idle: 70, consumer: 'ann' })).toEqual([
    { id: '2-0', consumer: 'ann', idle: 70, deliveryCount: 2 },
  ]);
  expect(redis.xinfoConsumers('s', 'g')).toEqual([{ name: 'ann', pending: 2, idle: 70, inactive: 70 }]);
  expect(redis.xack('s', 'g', [1, 2, 3])).toBe(2);
  expect(redis.xpending('s', 'g')).toEqual({ count: 0, firstId: null, lastId: null, consumers: [] });
});

test('claiming', () => {
  deliver(3);
  engine.clock.advance(100);
  expect(redis.xclaim('s', 'g', 'bo', 101, 1)).toEqual([]);
  expect(redis.xclaim('s', 'g', 'bo', 100, 1)).toEqual([entry(1)]);
  expect(redis.xclaim('s', 'g', 'bo', 0, [4], { force: true, justid: true })).toEqual(['4-0']);
  redis.xdel('s', 2);
  expect(redis.xautoclaim('s', 'g', 'bo', 100, 0, { count: 2 })).toEqual({
    cursor: '4-0',
    claimed: [entry(3)],
    deletedIds: ['2-0'],
  });
  expect(redis.xautoclaim('s', 'g', 'bo', 0, 4, { justid: true }).claimed).toEqual(['4-0']);
  expect(redis.xnack('s', 'g', 'fatal', 3)).toBe(1);
  expect(redis.xpending('s', 'g', 3, 3, 1)).toEqual([
    { id: '3-0', consumer: '', idle: -1, deliveryCount: 2n ** 63n - 1n },
  ]);
});

test('a blocked claim wakes when an entry has been idle long enough', async () => {
  deliver(5);
  const waiting = redis.xreadgroup('g', 'bo', { s: '>' }, { block: 0, claim: 500, count: 1 });
  engine.clock.advance(500);
  expect(await waiting).toEqual([{ key: 's', entries: [{ ...entry(1), idle: 500, deliveryCount: 1 }] }]);
});

test('managing and describing groups', () => {
  deliver(1);
  expect(redis.xgroupCreate('new', 'g', '$', { mkstream: true })).toBe('OK');
  expect(redis.xgroupDestroy('new', 'g')).toBe(1);
  expect(redis.xgroupCreateconsumer('s', 'g', 'bo')).toBe(1);
  expect(redis.xgroupDelconsumer('s', 'g', 'bo')).toBe(0);
  expect(redis.xgroupSetid('s', 'g', 3, { entriesread: 3 })).toBe('OK');
  const progress = { name: 'g', lastDeliveredId: '3-0', entriesRead: 3, lag: 2 };
  expect(redis.xinfoGroups('s')).toEqual([{ ...progress, consumers: 1, pending: 1 }]);
  expect(redis.xinfoStream('s')).toMatchObject({ length: 5, groups: 1, firstEntry: entry(1), lastEntry: entry(5) });

  const delivery = { id: '1-0', deliveryTime: NOW, deliveryCount: 1 };
  const { entries, groups } = redis.xinfoStream('s', { full: true, count: 1 });
  expect(entries).toEqual([entry(1)]);
  expect(groups).toEqual([
    {
      ...progress,
      pelCount: 1,
      nackedCount: 0,
      pending: [{ ...delivery, consumer: 'ann' }],
      consumers: [{ name: 'ann', seenTime: NOW, activeTime: NOW, pelCount: 1, pending: [delivery] }],
    },
  ]);
});

test('a claim that began to wait with nothing pending still looks again', async () => {
  redis.xgroupCreate('s', 'g', '$');
  const waiting = redis.xreadgroup('g', 'bo', { s: '>' }, { block: 0, claim: 500 });
  engine.connect().xclaim('s', 'g', 'ann', 0, 1, { force: true });
  engine.clock.advance(500);
  expect(await waiting).toEqual([{ key: 's', entries: [{ ...entry(1), idle: 500, deliveryCount: 2 }] }]);
});
