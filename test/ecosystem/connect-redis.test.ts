import { RedisStore } from 'connect-redis';
import { expect, test } from 'vitest';
import { servedEngine } from './served-engine.js';

test('sessions are stored, listed, touched, expired and destroyed', async () => {
  const { engine, nodeRedis } = await servedEngine();
  const store = new RedisStore({ client: await nodeRedis(), ttl: 600, scanCount: 5 });
  const session = { cookie: { originalMaxAge: null }, user: 'zoë' };
  for (let id = 0; id < 30; id++) await store.set(`id${id}`, session);
  expect(await store.get('id0')).toEqual(session);
  await store.destroy('id0');
  expect(await store.length()).toBe(29);

  engine.clock.advance(400_000);
  await store.touch('id1', session);
  engine.clock.advance(400_000);
  expect(await store.all()).toEqual([{ ...session, id: 'id1' }]);
  await store.clear();
  expect(await store.ids()).toEqual([]);
});
