import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'keyspace-engine';
import Redis from 'keyspace-engine/ioredis';
import { createClient } from 'keyspace-engine/node-redis';

test('a lock frees itself', async (t) => {
  const engine = createEngine({ clock: 'manual' });
  t.after(() => engine.close());
  const first = new Redis({ engine });
  const second = await createClient({ engine }).connect();

  assert.equal(await first.set('lock', 'first', 'PX', 5000, 'NX'), 'OK');
  assert.equal(await second.set('lock', 'second', { condition: 'NX' }), null);
  engine.clock.advance(5001);
  assert.equal(await second.set('lock', 'second', { condition: 'NX' }), 'OK');
});

test('clients left open do not keep the process alive', async () => {
  await new Redis().subscribe('news');
  const publisher = await createClient().connect();
  assert.equal(await publisher.publish('news', 'hello'), 1);
});

test('TTLs follow mocked timers', async (t) => {
  t.mock.timers.enable({ apis: ['Date', 'setTimeout', 'setInterval'], now: Date.now() });
  const client = await createClient({ engine: createEngine() }).connect();
  await client.setEx('session', 60, 'ada');
  t.mock.timers.tick(60_001);
  assert.equal(await client.get('session'), null);
});
