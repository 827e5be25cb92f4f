import KeyvRedis from '@keyv/redis';
import Keyv from 'keyv';
import { expect, onTestFinished, test } from 'vitest';
import { servedEngine } from './served-engine.js';

test('a cache keeps, expires, iterates and clears its own namespace', async () => {
  const { engine, url } = await servedEngine();
  const [cache, neighbour] = ['cache', 'neighbour'].map((namespace) => new Keyv(new KeyvRedis(url), { namespace }));
  onTestFinished(async () => void (await Promise.all([cache.disconnect(), neighbour.disconnect()])));
  await neighbour.set('a', 'theirs');
  await cache.setMany([
    { key: 'a', value: { n: 1 } },
    { key: 'b', value: 2, ttl: 600_000 },
  ]);
  expect(await cache.get(['a', 'b', 'c'])).toEqual([{ n: 1 }, 2, undefined]);

  engine.clock.advance(600_001);
  const entries = [];
  for await (const entry of cache.iterator!('cache')) entries.push(entry);
  expect(entries).toEqual([['a', { n: 1 }]]);
  await cache.clear();
  expect([await cache.has('a'), await neighbour.get('a')]).toEqual([false, 'theirs']);
});
