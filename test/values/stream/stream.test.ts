import { describe, expect, test } from 'vitest';
import { makeId } from '../../../src/values/stream/id.js';
import { IdempotencyLog } from '../../../src/values/stream/idempotency.js';
import { Stream } from '../../../src/values/stream/stream.js';

const SETTINGS = { 'stream-node-max-entries': 100, 'stream-node-max-bytes': 4096 } as never;
const START = 1_700_000_000_000n;
/** MEMORY USAGE includes the object header with the key, here one byte long. */
const KEY_BYTES = 24;

const ID_PATTERNS = {
  'one millisecond': (i) => makeId(START, i),
  'one per millisecond': (i) => makeId(START + i, 0n),
  'one per second': (i) => makeId(START + i * 1000n, 0n),
  'five per millisecond': (i) => makeId(START + i / 5n, i % 5n),
};

function filled(count, pattern = 'one per millisecond') {
  const stream = new Stream(new IdempotencyLog(100, 100));
  for (let i = 0n; i < count; i++) stream.append(ID_PATTERNS[pattern](i), ['field', 'value'], SETTINGS);
  return stream;
}

function deliverAll(stream, groupName = 'g') {
  const group = stream.addGroup(groupName, 0n, undefined);
  const consumer = group.addConsumer('c', 0);
  for (const { id } of stream.log.range()) group.assign(id, consumer, 5, 1);
  return group;
}

function expectNear(stream, redisBytes) {
  expect(Math.abs((stream.bytes + KEY_BYTES) / redisBytes - 1)).toBeLessThan(0.15);
}

describe('the modelled size is within 15% of MEMORY USAGE on Redis 8.8.0', () => {
  test.each([
    ['one millisecond', 1, 301, 832],
    ['one millisecond', 10, 436, 2263],
    ['one millisecond', 101, 1863, 16_666],
    ['one millisecond', 10_000, 155_544, 1_577_115],
    ['one per millisecond', 2, 316, 1151],
    ['one per millisecond', 100, 1786, 23_653],
    ['one per millisecond', 10_000, 157_936, 2_299_483],
    ['one per second', 10, 450, 2973],
    ['one per second', 10_000, 183_516, 2_321_559],
    ['five per millisecond', 10, 436, 2503],
    ['five per millisecond', 1000, 15_956, 182_495],
  ])('ids %s, %i entries, alone and all pending', (pattern, count, alone, pending) => {
    const stream = filled(count, pattern);
    expectNear(stream, alone);
    deliverAll(stream);
    expectNear(stream, pending);
  });

  test('groups and consumers of an empty stream', () => {
    const stream = filled(0);
    expectNear(stream, 248);
    for (const name of ['g', 'hhhhh', 'i'.repeat(30)]) stream.addGroup(name, 0n, undefined);
    expectNear(stream, 856);
    for (const name of ['a', 'bbbbb', 'c'.repeat(30), 'd']) stream.groups.first!.addConsumer(name, 0);
    expectNear(stream, 1349);
  });

  test('idempotency receipts', () => {
    const stream = filled(1);
    stream.idempotency.record('q', '1', 1n);
    expectNear(stream, 421);
    stream.idempotency.record('r', 'x'.repeat(40), 1n);
    for (let i = 0; i < 100; i++) stream.idempotency.record('p', String(i), 1n);
    expectNear(stream, 4597);
  });
});

test('passes the lazy-free threshold of 64 where Redis does', () => {
  const efforts = [30, 31].map((count) => {
    const stream = filled(count);
    deliverAll(stream, 'a');
    stream.addGroup('b', 0n, undefined);
    return stream.freeEffort;
  });
  expect(efforts).toEqual([64, 66]);
});

function busy() {
  const stream = filled(1000);
  const group = deliverAll(stream);
  group.assign(stream.lastId, undefined, 0, 1);
  stream.delete(stream.firstId);
  stream.idempotency.record('p', 'i', stream.lastId);
  return stream;
}

test('releases in slices until it is as small as an empty stream', () => {
  const stream = busy();
  const slices = [];
  do {
    const before = stream.bytes;
    slices.push(stream.release(400));
    expect(stream.bytes).toBeLessThan(before);
  } while (slices.at(-1) === 400);
  expect(slices).toEqual([400, 400, 214]);
  expect(stream.bytes).toBe(filled(0).bytes);
});

test('a clone has the same state and shares none of it', () => {
  const describeStream = (stream) => ({
    bytes: stream.bytes,
    counters: [stream.lastId, stream.maxDeletedId, stream.entriesAdded, stream.log.treeNodeCount],
    entries: stream.log.range().map(({ id }) => id),
    claimOrder: [...stream.groups.first.claimOrder].map(({ id, owner }) => `${id} ${owner?.name}`),
    receipt: stream.idempotency.find('p', 'i'),
  });
  const stream = busy();
  const copy = stream.clone();
  stream.delete(stream.firstId);
  stream.release(Number.POSITIVE_INFINITY);
  expect(describeStream(copy)).toEqual(describeStream(busy()));
});
