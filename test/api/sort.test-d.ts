import { expectTypeOf } from 'vitest';
import type { Client } from '../../src/index.js';

declare const redis: Client;

expectTypeOf(redis.sort('l')).toEqualTypeOf<string[]>();
expectTypeOf(redis.sort('l', { by: 'w:*', limit: [0, 5] })).toEqualTypeOf<string[]>();
expectTypeOf(redis.sort('l', { get: ['#', 'w:*'] })).toEqualTypeOf<(string | null)[]>();
expectTypeOf(redis.sort('l', { get: '#', store: 'out' })).toEqualTypeOf<number>();
expectTypeOf(redis.binary.sort_ro('l', { get: 'w:*' })).toEqualTypeOf<(Uint8Array | null)[]>();
// @ts-expect-error: the read-only form cannot store
redis.sort_ro('l', { store: 'out' });
