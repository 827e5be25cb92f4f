import { expectTypeOf } from 'vitest';
import { createEngine } from '../../src/index.js';

const redis = createEngine().connect();
declare const flag: boolean;

expectTypeOf(redis.get('k')).toEqualTypeOf<string | null>();
expectTypeOf(redis.mget('a', 'b')).toEqualTypeOf<(string | null)[]>();
expectTypeOf(redis.set('k', 1, { ex: 1 })).toEqualTypeOf<'OK'>();
expectTypeOf(redis.set('k', 1, { nx: true })).toEqualTypeOf<'OK' | null>();
expectTypeOf(redis.set('k', 1, { ifeq: 0 })).toEqualTypeOf<'OK' | null>();
expectTypeOf(redis.set('k', 1, { get: true })).toEqualTypeOf<string | null>();
expectTypeOf(redis.set('k', 1, { get: flag })).toEqualTypeOf<string | null>();
expectTypeOf(redis.msetex({ k: 1 }, { nx: true })).toEqualTypeOf<0 | 1>();
expectTypeOf(redis.incr('k')).toEqualTypeOf<number | bigint>();
expectTypeOf(redis.incrbyfloat('k', 0.5)).toEqualTypeOf<string>();
expectTypeOf(redis.increx('k', { ubound: 5n }).value).toEqualTypeOf<number | bigint>();
expectTypeOf(redis.increx('k', { byfloat: 0.5 }).applied).toEqualTypeOf<number>();
expectTypeOf(redis.lcs('a', 'b')).toEqualTypeOf<string>();
expectTypeOf(redis.lcs('a', 'b', { len: true })).toEqualTypeOf<number>();
expectTypeOf(redis.lcs('a', 'b', { idx: true }).matches[0].first).toEqualTypeOf<[start: number, end: number]>();
expectTypeOf(redis.setbit('k', 0, 1)).toEqualTypeOf<0 | 1>();
expectTypeOf(redis.bitfield('k', [{ set: ['u8', '#1', 1] }])).toEqualTypeOf<(number | bigint | null)[]>();
expectTypeOf(redis.pfdebug('encoding', 'k')).toEqualTypeOf<'sparse' | 'dense'>();
expectTypeOf(redis.multi().set('k', 1, { nx: true }).strlen('k').exec()).toEqualTypeOf<['OK' | null, number] | null>();

// @ts-expect-error: options are in lower case
redis.set('k', 1, { EX: 1 });
// @ts-expect-error: GETEX has no KEEPTTL
redis.getex('k', { keepttl: true });
// @ts-expect-error: one kind of increment at a time
redis.increx('k', { byint: 1, byfloat: 1 });
// @ts-expect-error: a bit is 0 or 1
redis.setbit('k', 0, 2);
// @ts-expect-error: the read-only form cannot write
redis.bitfield_ro('k', [{ set: ['u8', 0, 1] }]);
