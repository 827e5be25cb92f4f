import { expectTypeOf } from 'vitest';
import type { Client } from '../../src/index.js';

declare const redis: Client;

expectTypeOf(redis.rpush('l', 'a', 1)).toEqualTypeOf<number>();
expectTypeOf(redis.lpop('l')).toEqualTypeOf<string | null>();
expectTypeOf(redis.binary.rpop('l', 2)).toEqualTypeOf<Uint8Array[] | null>();
expectTypeOf(redis.lrange('l', 0, -1)).toEqualTypeOf<string[]>();
expectTypeOf(redis.lpos('l', 'a', { rank: -1 })).toEqualTypeOf<number | null>();
expectTypeOf(redis.lpos('l', 'a', { count: 0 })).toEqualTypeOf<number[]>();
expectTypeOf(redis.lmpop('l', 'left')).toEqualTypeOf<{ key: string; elements: string[] } | null>();
expectTypeOf(redis.blpop(['l', 'm'], 0)).toEqualTypeOf<Promise<{ key: string; element: string } | null>>();
expectTypeOf(redis.blmove('l', 'm', 'left', 'right', 0.5)).toEqualTypeOf<Promise<string | null>>();
const results = redis.multi().brpoplpush('l', 'm', 0).ltrim('l', 0, 9).exec();
expectTypeOf(results).toEqualTypeOf<[string | null, 'OK'] | null>();
// @ts-expect-error: an end is left or right
redis.lmove('l', 'm', 'head', 'left');
