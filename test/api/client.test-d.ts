import { expectTypeOf } from 'vitest';
import { createEngine, Dict, keySlot } from '../../src/index.js';

const redis = createEngine().connect();

expectTypeOf(redis.get('k')).toEqualTypeOf<string | null>();
expectTypeOf(redis.binary.get('k')).toEqualTypeOf<Uint8Array | null>();
expectTypeOf(redis.ttl('k')).toEqualTypeOf<number | bigint>();
expectTypeOf(redis.scan('0', { match: 'a*', count: 5 })).toEqualTypeOf<{ cursor: string; keys: string[] }>();
expectTypeOf([...redis.binary.scanIterator()]).toEqualTypeOf<Uint8Array[]>();
expectTypeOf([...redis.zscanIterator('z')]).toEqualTypeOf<{ member: string; score: number }[]>();
expectTypeOf(redis.hgetall('h')).toEqualTypeOf<Record<string, string>>();
expectTypeOf(redis.binary.hgetall('h')).toEqualTypeOf<[Uint8Array, Uint8Array][]>();
expectTypeOf(redis.hrandfield('h')).toEqualTypeOf<string | null>();
expectTypeOf(redis.hrandfield('h', 2, { withvalues: true })).toEqualTypeOf<[string, string][]>();
expectTypeOf(redis.hscan('h', '0', { novalues: true }).fields).toEqualTypeOf<string[]>();
expectTypeOf(redis.multi().get('k').del('k').ping().hrandfield('h', 2).exec()).toEqualTypeOf<
  [string | null, number, 'PONG', string[]] | null
>();
expectTypeOf(new Dict<number>().get('k')).toEqualTypeOf<number | undefined>();
expectTypeOf(keySlot('k')).toEqualTypeOf<number>();

// @ts-expect-error a cursor is a string, since it may exceed a number
redis.scan(0);
// @ts-expect-error no such type
redis.scan('0', { type: 'dict' });
// @ts-expect-error options are in lower case
redis.expire('k', 1, { NX: true });
// @ts-expect-error a value is text, bytes or a number
redis.hset('h', 'f', {});
// @ts-expect-error a transaction cannot iterate
redis.multi().scanIterator();
