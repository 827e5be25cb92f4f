import { expectTypeOf } from 'vitest';
import type { Client } from '../../src/index.js';

declare const redis: Client;
const CENTER = { longitude: 15, latitude: 37 };
const circle = { radius: 1, unit: 'm' } as const;
expectTypeOf(redis.geosearch('g', CENTER, circle, { asc: true })).toEqualTypeOf<string[]>();
const [match] = redis.geosearch('g', 'Palermo', circle, { withdist: true });
expectTypeOf({ ...match }).toEqualTypeOf<{ member: string; distance: number }>();
expectTypeOf(redis.georadius('g', CENTER, 1, 'm', { store: 'd' })).toEqualTypeOf<number>();
expectTypeOf(redis.binary.georadius('g', CENTER, 1, 'm')).toEqualTypeOf<Uint8Array[]>();
// @ts-expect-error: not a unit
redis.geodist('g', 'Palermo', 'Catania', 'yd');
