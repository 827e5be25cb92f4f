import { expect, test, vi } from 'vitest';
import { inheritAtFirstUse } from '../../src/api/lazy-prototype.js';

function setUp() {
  const base = { inherited: 1 };
  const heir = { own: 2 };
  const fill = vi.fn((prototype) => Object.defineProperty(prototype, 'late', { value: () => 3, configurable: true }));
  inheritAtFirstUse(heir, base, fill);
  return { base, heir, fill, object: Object.create(heir) };
}

test('nothing is added for a member that is there already, or for a new field', () => {
  const { base, fill, object } = setUp();
  object.field = object.own;
  expect(Object.entries(object)).toEqual([['field', 2]]);
  expect(Object.prototype.isPrototypeOf.call(base, object)).toBe(true);
  expect(fill).not.toHaveBeenCalled();
});

test('nothing is added when the object is awaited, turned into text, or asked for an inherited member', async () => {
  const { fill, object } = setUp();
  expect([String(await object), object.inherited, Symbol.iterator in object]).toEqual(['[object Object]', 1, false]);
  expect(fill).not.toHaveBeenCalled();
});

test.each([
  ['a call', ({ object }) => object.late() === 3],
  ['`in`', ({ object }) => 'late' in object],
  ['a list of names', ({ heir }) => Object.getOwnPropertyNames(Object.getPrototypeOf(heir)).includes('late')],
  ['a spy', ({ object }) => vi.spyOn(object, 'late').mockReturnValue(4) && object.late() === 4],
])('%s finds the late members, which are added once', (_, finds) => {
  const made = setUp();
  expect(finds(made)).toBe(true);
  expect([made.object.inherited, made.object.absent]).toEqual([1, undefined]);
  expect(made.fill).toHaveBeenCalledTimes(1);
});
