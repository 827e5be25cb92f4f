import { expect, test } from 'vitest';
import { Random } from '../../src/base/random.js';
import { SortedList } from '../../src/structures/sorted-list.js';

test('agrees with a sorted array while runs split and empty', () => {
  const random = new Random(1, 'sampling');
  const list = new SortedList<bigint, bigint>((item) => item);
  const model = new Set<bigint>();
  for (let step = 0; step < 30_000; step++) {
    const key = BigInt(random.below(3000));
    const growing = step < 8000;
    if (growing && !model.has(key)) {
      list.add(key);
      model.add(key);
    } else if (!growing && model.delete(key)) list.remove(key);
    if (step % 100 !== 0) continue;

    const sorted = [...model].sort((a, b) => Number(a - b));
    const probe = BigInt(random.below(3002) - 1);
    expect([...list].join()).toBe(sorted.join());
    expect([...list.from(probe)].join()).toBe(sorted.filter((item) => item >= probe).join());
    expect([list.size, list.first, list.last]).toEqual([sorted.length, sorted[0], sorted.at(-1)]);
    expect(list.get(probe)).toBe(model.has(probe) ? probe : undefined);
    expect(list.atOrAfter(probe)).toBe(sorted.find((item) => item >= probe));
    expect(list.before(probe)).toBe(sorted.findLast((item) => item < probe));
  }
});

test('finds an item among many by looking at a few', () => {
  let looks = 0;
  const list = new SortedList<bigint, bigint>((item) => {
    looks++;
    return item;
  });
  for (let key = 0n; key < 200_000n; key++) list.add(key);
  looks = 0;
  list.remove(list.get(123_456n)!);
  list.add(123_456n);
  expect(looks).toBeLessThan(70);
});
