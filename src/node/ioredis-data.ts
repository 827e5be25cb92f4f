import { type Engine, serverOf } from '../api/engine.js';
import { type Input, toBytes } from '../api/inputs.js';
import type { ValueFixture } from '../testing/fixtures/format.js';
import { loadKeys } from '../testing/fixtures/load.js';
import { readValue } from '../testing/fixtures/read-value.js';
import { classOf } from '../testing/fixtures/reading.js';

type SeedValue = Input | readonly Input[] | ReadonlySet<Input> | Record<string, Input> | Map<string, { score: number }>;

/**
 * Keys to start with, as ioredis-mock takes them. An array is a list, a `Set` a set, a plain object a hash, and a
 * `Map` of `{ score }` a sorted set.
 */
export type SeedData = Record<string, SeedValue>;

/** Replaces the keys that `data` names. If any value is malformed, nothing is written. */
export function seedData(engine: Engine, data: SeedData, { db = 0, keyPrefix = '' }): void {
  loadKeys<SeedValue>([serverOf(engine)], db, data, {
    name: 'data',
    key: (name) => toBytes(keyPrefix) + toBytes(name),
    value: (given, server) => readValue(asFixture(given), server, toBytes),
  });
}

function asFixture(value: SeedValue): ValueFixture {
  switch (classOf(value)) {
    case 'Array':
      return { list: value as Input[] };
    case 'Set':
      return { set: Array.from(value as Set<Input>) };
    case 'Map':
      return { zset: Array.from(value as Map<string, { score: number }>, memberAndScore) };
    case 'Object':
      return { hash: value as Record<string, Input> };
    default:
      return { string: value as Input };
  }
}

function memberAndScore([member, entry]: [string, { score: number }]): [string, number] {
  if (typeof entry?.score === 'number') return [member, entry.score];
  throw new TypeError('A Map is a sorted set, so each of its values must be { score: number }');
}
