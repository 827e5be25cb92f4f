import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DictContext } from '../../src/structures/dict-context.js';
import { SortedSetValue } from '../../src/values/sorted-set/sorted-set.js';
import { storedBytes } from '../../src/values/value.js';

const contextWith = (entries = 128) => ({
  settings: { 'zset-max-listpack-entries': entries, 'zset-max-listpack-value': 64 },
  dicts: new DictContext(1),
});
const context = contextWith();
const numbered = (count) => Array.from({ length: count }, (_, i) => ({ member: `m${i}`, score: i }));

test.each([0, 10, 128])('agrees with a map when the listpack holds %d', (limit) => {
  const step = fc.tuple(fc.constantFrom('set', 'set', 'set', 'delete', 'cut'), fc.nat(30).map(String), fc.nat(5));
  const property = fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
    const limited = contextWith(limit);
    const set = new SortedSetValue();
    const model = new Map();
    const sorted = () =>
      [...model]
        .map(([member, score]) => ({ member, score }))
        .sort((a, b) => a.score - b.score || (a.member < b.member ? -1 : 1));
    for (const [kind, member, number] of steps) {
      if (kind === 'set') {
        expect(set.set(member, number, limited)).toBe(!model.has(member));
        model.set(member, number);
      } else if (kind === 'delete') {
        expect(set.delete(member)).toBe(model.delete(member));
      } else if (number + 2 <= model.size) {
        set.deleteRange(number, number + 2);
        for (const entry of sorted().slice(number, number + 2)) model.delete(entry.member);
      }
    }
    const entries = sorted();
    expect(set.entries()).toEqual(entries);
    expect(set.entries(0, set.size, true)).toEqual(entries.toReversed());
    expect(entries.map(({ member }) => [set.rank(member), set.score(member)])).toEqual(
      entries.map(({ score }, rank) => [rank, score]),
    );
    const low = entries.filter(({ score }) => score < 3).length;
    expect(set.skipForward(0, (_, score) => score < 3)).toBe(low);
    expect(set.skipBackward(set.size, (_, score) => score >= 3)).toBe(low);
    expect([set.countBelow(3), set.countBelow(2, true)]).toEqual([low, low]);
    if (set.encoding === 'listpack') expect(set.bytes).toBe(SortedSetValue.of(entries, limited).bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a full listpack keeps its order and its size as members move by any distance', () => {
  const score = fc.oneof(fc.integer({ min: -5, max: 130 }), fc.double({ noNaN: true }));
  const property = fc.property(fc.array(fc.tuple(fc.nat(127), score), { size: 'medium' }), (moves) => {
    const [packed, linked] = [context, contextWith(0)].map((each) => SortedSetValue.of(numbered(128), each));
    for (const [index, to] of moves) {
      for (const set of [packed, linked]) set.rescore(`m${index}`, () => to + 0);
      for (const orEqual of [false, true]) expect(packed.countBelow(to, orEqual)).toBe(linked.countBelow(to, orEqual));
    }
    expect(packed.entries()).toEqual(linked.entries());
    expect(packed.bytes).toBe(SortedSetValue.of(linked.entries(), context).bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('becomes a skiplist at the 129th member or the 65th byte, and stays one', () => {
  const set = SortedSetValue.of(numbered(128), context);
  expect([set.encoding, set.freeEffort]).toEqual(['listpack', 1]);
  set.set('more', 0, context);
  expect([set.encoding, set.freeEffort]).toEqual(['skiplist', 129]);
  set.deleteRange(1, 129);
  expect(set.encoding).toBe('skiplist');
  const holding = (length) => SortedSetValue.of([{ member: 'x'.repeat(length), score: 0 }], context).encoding;
  expect([holding(64), holding(65)]).toEqual(['listpack', 'skiplist']);
});

test.each([5, 300])('a clone of %d members is equal and independent', (count) => {
  const set = SortedSetValue.of(numbered(count), context);
  const copy = set.clone(context);
  expect([copy.encoding, copy.bytes, copy.table?.keys()]).toEqual([set.encoding, set.bytes, set.table?.keys()]);
  set.set('m1', 99, context);
  set.delete('m2');
  expect(copy.entries()).toEqual(numbered(count));
  expect([copy.score('m1'), copy.rank('m2')]).toEqual([1, 2]);
});

test('is released in slices, each giving back its bytes', () => {
  const set = SortedSetValue.of(numbered(250), context);
  const before = set.bytes;
  expect(set.release(100)).toBe(100);
  const perMember = (before - set.bytes) / 100;
  expect(perMember).toBeGreaterThan(50);
  expect([set.release(100), set.release(100), set.release(100)]).toEqual([100, 50, 0]);
  expect(set.bytes).toBe(before - 250 * perMember);
});

// MEMORY USAGE k SAMPLES 0 on Redis 8.8, as the set below grew one ZADD at a time.
const SIZES = [1, 2, 5, 20, 128, 129, 200, 256, 257, 400, 513, 1000, 1025, 5000, 20000];
test.each([
  [4, '42 53 86 261 1585 12056 16984 20880 25056 35000 48880 78608 96680 447216 1789584'],
  [10, '48 65 116 381 2353 12960 18296 22680 26848 38072 52752 86248 104528 485928 1940456'],
  [30, '68 105 216 781 4913 14992 21688 26760 30944 44200 61024 102584 121296 566776 2260920'],
  [64, '103 175 391 1481 9393 21232 31400 39368 43600 63736 86048 151112 171104 809656 3235064'],
  [100, '992 1208 1888 5032 25832 28064 41288 50760 55040 81800 108928 196040 217056 1030280 4116840'],
  [300, '1216 1624 2912 9320 54024 56480 85448 107336 111840 170504 222816 417992 444576 2143944 8572488'],
])("the size with %d-byte members is within 6 in 100 of Redis's", (length, figures) => {
  const set = new SortedSetValue();
  for (const [i, figure] of figures.split(' ').entries()) {
    for (let n = set.size; n < SIZES[i]; n++) set.set(`m${n.toString(36)}`.padEnd(length, '_'), n + 0.5, context);
    set.accountedBytes = set.bytes;
    expect(Math.abs(storedBytes('k', set) / Number(figure) - 1), `${SIZES[i]} members`).toBeLessThan(0.06);
  }
});
