import { expectTypeOf } from 'vitest';
import type { Client } from '../../src/index.js';

declare const redis: Client;
expectTypeOf(redis.dump('k')).toEqualTypeOf<Uint8Array | null>();
expectTypeOf(redis.functionDump()).toEqualTypeOf<Uint8Array>();
expectTypeOf(redis.restore('k', 0, new Uint8Array(), { replace: true })).toEqualTypeOf<'OK'>();
// @ts-expect-error: a dump is not text
redis.restore('k', 0, 'text');
