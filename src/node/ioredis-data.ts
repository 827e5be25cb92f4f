import type { Engine } from '../api/engine.js';
import { entriesOf, flatPairs, type Input, toBytes } from '../api/inputs.js';
import type { Bytes } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';

type SeedValue = Input | readonly Input[] | ReadonlySet<Input> | Record<string, Input> | Map<string, { score: number }>;

/**
 * Keys to start with, as ioredis-mock takes them. An array is a list, a `Set` a set, a plain object a hash, and a
 * `Map` of `{ score }` a sorted set.
 */
export type SeedData = Record<string, SeedValue>;

/** Replaces the keys that `data` names. If any value is malformed, nothing is written. */
export function seedData(engine: Engine, data: SeedData, { db = 0, keyPrefix = '' }): void {
  const requests: Bytes[][] = db === 0 ? [] : [['select', String(db)]];
  for (const [name, value] of entriesOf(data)) {
    const key = toBytes(keyPrefix) + toBytes(name);
    try {
      const [command, items] = writerOf(value);
      requests.push(['del', key]);
      if (items.length > 0) requests.push([command, key, ...items.map(toBytes)]);
    } catch (cause) {
      throw new TypeError(`data[${JSON.stringify(String(name))}]: ${(cause as Error).message}`, { cause });
    }
  }
  const client = engine.connect();
  client.connection.client.isTrusted = true;
  try {
    for (const request of requests) {
      const reply = client.connection.run(request);
      if (reply instanceof ReplyError) throw reply;
    }
  } finally {
    client.close();
  }
}

function writerOf(value: SeedValue): [command: string, items: readonly Input[]] {
  if (Array.isArray(value)) return ['rpush', value];
  // Not `instanceof`, which fails for objects from outside a test runner's sandbox.
  switch (Object.prototype.toString.call(value)) {
    case '[object Set]':
      return ['sadd', Array.from(value as Set<Input>)];
    case '[object Map]':
      return ['zadd', Array.from(value as Map<string, { score: number }>).flatMap(scoreAndMember)];
    case '[object Object]':
      return ['hset', flatPairs(value as Record<string, Input>)];
    default:
      return ['set', [value as Input]];
  }
}

function scoreAndMember([member, entry]: [string, { score: number }]): Input[] {
  if (typeof entry?.score !== 'number' || Number.isNaN(entry.score)) {
    throw new TypeError('A Map is a sorted set, so each of its values must be { score: number }');
  }
  return [entry.score, member];
}
