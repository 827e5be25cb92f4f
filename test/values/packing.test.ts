import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesFromArray } from '../../src/base/bytes.js';
import { packElement } from '../../src/base/listpack-elements.js';
import { createEngine } from '../../src/index.js';
import { packListpack } from '../../src/rdb/listpack.js';
import { Listpack } from '../../src/values/list-pack.js';

const aroundPowers = [7n, 12n, 15n, 23n, 31n, 32n, 53n, 63n]
  .flatMap((power) => [2n ** power - 1n, 2n ** power, -(2n ** power), -(2n ** power) - 1n])
  .map(String);
const texts = [0, 1, 12, 13, 63, 64, 125, 126, 4095, 4096, 16_378, 16_379].map((length) => '\xff'.repeat(length));
/** The last holds the bytes of the element `1`. */
const ELEMENTS = [...aroundPowers, ...texts, '0', '1', '-1', '01', '-0', 'a\x01\x01b'];

test('the elements in memory are the bytes of a dump, and read back from either end', () => {
  expect(ELEMENTS.map(packElement).join('')).toBe(bytesFromArray(packListpack(ELEMENTS, false).subarray(6, -1)));
  const pack = new Listpack(ELEMENTS);
  expect(pack.elements).toEqual(ELEMENTS);
  expect(ELEMENTS.map(() => pack.pop('right'))).toEqual(ELEMENTS.toReversed());
});

test('a listpack finds just the element that it holds', () => {
  for (const element of ELEMENTS) {
    const pack = new Listpack([element]);
    expect(ELEMENTS.filter((other) => pack.includes(other))).toEqual([element]);
  }
});

test('a listpack agrees with an array, and its copies do not change', () => {
  const edit = fc.tuple(fc.nat(4), fc.nat(), fc.constantFrom(...ELEMENTS), fc.constantFrom('left', 'right'));
  const property = fc.property(fc.array(edit, { minLength: 40, maxLength: 80 }), (edits) => {
    const [pack, model] = [new Listpack(), []];
    for (const [kind, number, element, end] of edits) {
      const [copy, before, index] = [pack.clone(), [...model], number % model.length];
      if (kind === 0 || model.length === 0) {
        pack.push(end, element);
        model[end === 'left' ? 'unshift' : 'push'](element);
      } else if (kind === 1) {
        pack.insert(index, end, element);
        model.splice(index + Number(end === 'right'), 0, element);
      } else if (kind === 2) {
        pack.replace(index, element);
        model[index] = element;
      } else if (kind === 3) {
        expect(pack.cut(index, 1).elements).toEqual(model.splice(index, 1));
      } else {
        const place = end === 'left' ? model.indexOf(element) : model.lastIndexOf(element);
        expect(pack.removeEqual(element, 1, end)).toBe(place < 0 ? 0 : model.splice(place, 1).length);
      }
      expect(copy.elements).toEqual(before);
    }
    expect([pack.elements, pack.bytes]).toEqual([model, packListpack(model, false).length]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('an intset keeps its members as it widens, and past the size that is packed', () => {
  const redis = createEngine({ config: { 'set-max-intset-entries': 1000 } }).connect();
  const members = [];
  for (const added of [[5, -5], [2 ** 20], [-(2n ** 63n)], Array.from({ length: 600 }, (_, i) => 10 + i)]) {
    redis.call('SADD', 'k', ...added.map(String));
    members.push(...added);
    redis.debugReload();
    expect(redis.call('SMEMBERS', 'k')).toEqual(members.toSorted((a, b) => (a < b ? -1 : 1)).map(String));
  }
  expect(redis.call('OBJECT', 'ENCODING', 'k')).toBe('intset');
});

test('a stream node of any size holds short and long entries, through deletes and a reload', () => {
  const redis = createEngine({ config: { 'stream-node-max-entries': 0, 'stream-node-max-bytes': 0 } }).connect();
  const entries = Array.from({ length: 50 }, (_, i) => [
    `${i + 1}-${i % 2 ? 2n ** 64n - 1n : 0}`,
    [i % 3 ? 'usual' : 'other', i % 7 ? String(i) : 'x'.repeat(20_000)],
  ]);
  for (const [id, fields] of entries) redis.call('XADD', 'k', id, ...fields);
  for (const index of [49, 32, 16, 15, 0]) redis.call('XDEL', 'k', entries.splice(index, 1)[0][0]);
  for (const _ of ['before', 'after']) {
    expect(redis.call('XRANGE', 'k', '-', '+')).toEqual(entries);
    expect(redis.call('XREVRANGE', 'k', entries[30][0], entries[3][0])).toEqual(entries.slice(3, 31).reverse());
    redis.debugReload();
  }
});

test('a bitmap keeps its bits as it grows from a string into an array', () => {
  const redis = createEngine().connect();
  const offsets = Array.from({ length: 40 }, (_, i) => 97 * i);
  for (const offset of offsets) redis.call('SETBIT', 'k', offset, 1);
  expect(offsets.filter((offset) => redis.call('GETBIT', 'k', offset) === 1)).toEqual(offsets);
  expect(redis.call('BITCOUNT', 'k')).toBe(40);
});

test('a widened intset past the size that is packed has a copy of its own', () => {
  const redis = createEngine({ config: { 'set-max-intset-entries': 1000 } }).connect();
  const members = Array.from({ length: 600 }, (_, i) => String(i));
  redis.call('SADD', 'k', ...members);
  redis.call('COPY', 'k', 'copy');
  expect([redis.call('SADD', 'k', 2, 2 ** 40), redis.call('SREM', 'k', 0, 700)]).toEqual([1, 1]);
  redis.debugReload();
  expect(redis.call('SMEMBERS', 'k')).toEqual([...members.slice(1), String(2 ** 40)]);
  expect(redis.call('SMEMBERS', 'copy')).toEqual(members);
});

test('a counter is charged as much as the same integer from SET', () => {
  const redis = createEngine().connect();
  const used = () => [redis.call('MEMORY', 'USAGE', 'k'), redis.call('INFO', 'memory').match(/used_memory:\d+/)[0]];
  redis.set('k', '9');
  const ofText = used();
  expect(ofText[0]).toBe(24);
  for (const step of [-9, 2 ** 40, 2n ** 62n, -(2n ** 62n)]) {
    redis.call('INCRBY', 'k', String(step));
    expect(used()).toEqual(ofText);
  }
});
