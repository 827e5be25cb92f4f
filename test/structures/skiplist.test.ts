import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/base/random.js';
import { Skiplist } from '../../src/structures/skiplist.js';

const member = fc.nat(150).map(String);
const score = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.double({ noNaN: true }));
const step = fc.oneof(
  { weight: 12, arbitrary: fc.record({ kind: fc.constant('put'), member, score }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('remove'), member }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('cut'), start: fc.nat(), length: fc.nat(6) }) },
);

const inOrder = (nodes) =>
  [...nodes.values()].sort((a, b) => (a.score === b.score ? (a.member < b.member ? -1 : 1) : a.score - b.score));

function apply(list, nodes, step) {
  const node = nodes.get(step.member);
  if (step.kind === 'put') {
    if (node) list.rescore(node, step.score);
    else nodes.set(step.member, list.insert(step.member, step.score));
    expect(nodes.get(step.member).score).toBe(step.score);
  } else if (step.kind === 'remove') {
    if (nodes.delete(step.member)) list.remove(node);
  } else {
    const start = step.start % (nodes.size + 1);
    const expected = inOrder(nodes).slice(start, start + step.length);
    const removed = [];
    list.removeRange(start, start + expected.length, (name) => removed.push(name));
    expect(removed).toEqual(expected.map((entry) => entry.member));
    for (const name of removed) nodes.delete(name);
  }
}

test('order, ranks and links agree with a sorted array after any edits', () => {
  const property = fc.property(
    fc.nat(),
    fc.array(step, { maxLength: 300, size: 'max' }),
    score,
    (seed, steps, bound) => {
      const list = new Skiplist(new Random(seed, 'sampling'));
      const nodes = new Map();
      for (const each of steps) apply(list, nodes, each);
      const model = inOrder(nodes);
      expect(list.size).toBe(model.length);
      expect(model.map((node) => list.rankOf(node))).toEqual([...model.keys()]);
      const isLinked = (node, rank) =>
        list.at(rank) === node &&
        node.previous === (model[rank - 1] ?? null) &&
        node.next === (model[rank + 1] ?? null);
      expect(model.every(isLinked)).toBe(true);
      expect(list.countWhile((_, value) => value < bound)).toBe(model.filter((node) => node.score < bound).length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a search of 50,000 entries looks at a few dozen', () => {
  const list = new Skiplist(new Random(1, 'sampling'));
  for (let i = 0; i < 50_000; i++) list.insert(`m${i}`, i);
  let looks = 0;
  for (let bound = 0; bound < 50_000; bound += 500) {
    expect(list.countWhile((_, value) => ++looks > 0 && value < bound)).toBe(bound);
  }
  expect(looks / 100).toBeLessThan(50);
});
