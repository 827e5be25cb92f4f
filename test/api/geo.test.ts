import { beforeEach, expect, test } from 'vitest';
import { type Client, createEngine } from '../../src/index.js';

const CENTER = { longitude: 15, latitude: 37 };
const PALERMO = { longitude: 13.361389338970184, latitude: 38.1155563954963 };

let redis: Client;

beforeEach(() => {
  redis = createEngine({ seed: 1, clock: 'manual' }).connect();
  redis.geoadd('g', [
    { member: 'Palermo', longitude: 13.361389, latitude: 38.115556 },
    { member: 'Catania', longitude: 15.087269, latitude: 37.502669 },
  ]);
});

test('points', () => {
  expect(redis.geoadd('g', { member: 'Palermo', ...CENTER }, { nx: true, ch: true })).toBe(0);
  expect(redis.geopos('g', 'Palermo', 'none')).toEqual([PALERMO, null]);
  expect(redis.geohash('g', 'Palermo', 'none')).toEqual(['sqc8b49rny0', null]);
  expect(redis.geodist('g', 'Palermo', 'Catania')).toBe(166274.1516);
  expect(redis.geodist('g', 'Palermo', 'none', 'km')).toBeNull();
});

test('searches', () => {
  expect(redis.geosearch('g', CENTER, { radius: 200, unit: 'km' }, { asc: true })).toEqual(['Catania', 'Palermo']);
  const details = { withcoord: true, withhash: true, withdist: true } as const;
  expect(redis.geosearch('g', 'Palermo', { width: 5, height: 5, unit: 'mi' }, details)).toEqual([
    { member: 'Palermo', distance: 0, hash: 3479099956230698, ...PALERMO },
  ]);
  expect(redis.georadius('g', CENTER, 200, 'km', { desc: true, count: 1, withcoord: true })).toEqual([
    { member: 'Palermo', ...PALERMO },
  ]);
  expect(redis.georadius_ro('g', CENTER, 100, 'km')).toEqual(['Catania']);
  expect(redis.georadiusbymember('g', 'Palermo', 1, 'm')).toEqual(['Palermo']);
  expect(redis.georadiusbymember_ro('g', 'Catania', 1, 'm', { withdist: true })).toEqual([
    { member: 'Catania', distance: 0 },
  ]);
});

test('stores', () => {
  expect(redis.geosearchstore('d', 'g', 'Palermo', { radius: 200, unit: 'km' }, { storedist: true })).toBe(2);
  expect(redis.zscore('d', 'Catania')).toBeCloseTo(166.2742, 4);
  expect(redis.georadius('g', CENTER, 200, 'km', { store: 'd' })).toBe(2);
  expect(redis.geopos('d', 'Palermo')).toEqual([PALERMO]);
  expect(redis.georadiusbymember('g', 'Palermo', 1, 'm', { storedist: 'd' })).toBe(1);
});
