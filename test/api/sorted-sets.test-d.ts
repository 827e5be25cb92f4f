import { expectTypeOf } from 'vitest';
import type { Client } from '../../src/index.js';

type Scored<T = string> = { member: T; score: number };

declare const redis: Client;

expectTypeOf(redis.zadd('z', { a: 1 }, { nx: true })).toEqualTypeOf<number>();
expectTypeOf(redis.zadd('z', 1, 'a', { incr: true })).toEqualTypeOf<number | null>();
expectTypeOf(redis.zrange('z', 0, -1)).toEqualTypeOf<string[]>();
expectTypeOf(redis.binary.zunion('z', { withscores: true })).toEqualTypeOf<Scored<Uint8Array>[]>();
expectTypeOf(redis.zrange('z', 0, -1, { withscores: redis.zcard('z') > 0 })).toEqualTypeOf<string[] | Scored[]>();
expectTypeOf(redis.zrank('z', 'a', { withscore: true })).toEqualTypeOf<{ rank: number; score: number } | null>();
expectTypeOf(redis.bzpopmin('z', 0)).toEqualTypeOf<Promise<{ key: string; member: string; score: number } | null>>();
const results = redis.multi().zrevrange('z', 0, 0, { withscores: true }).zpopmin('z').zcard('z').exec();
expectTypeOf(results).toEqualTypeOf<[Scored[], Scored | null, number] | null>();
// @ts-expect-error: a bound starts with a bracket
redis.zrangebylex('z', 'a', '+');
