import { expectTypeOf } from 'vitest';
import type { Client } from '../../src/index.js';

declare const redis: Client;

expectTypeOf(redis.sadd('s', 'a', 1)).toEqualTypeOf<number>();
expectTypeOf(redis.smismember('s', 'a', 'b')).toEqualTypeOf<(0 | 1)[]>();
expectTypeOf(redis.spop('s')).toEqualTypeOf<string | null>();
expectTypeOf(redis.srandmember('s', -2)).toEqualTypeOf<string[]>();
expectTypeOf(redis.binary.sunion('s', 't')).toEqualTypeOf<Uint8Array[]>();
expectTypeOf(redis.sscan('s', '0')).toEqualTypeOf<{ cursor: string; members: string[] }>();
expectTypeOf(redis.multi().smove('s', 't', 'a').spop('s', 2).exec()).toEqualTypeOf<[0 | 1, string[]] | null>();
// @ts-expect-error: only SCAN filters by type
redis.sscan('s', '0', { type: 'set' });
