import assert from 'node:assert/strict';
import { afterEach, beforeEach, test } from 'node:test';
import { createEngine } from 'keyspace-engine';
import { createClient } from 'keyspace-engine/node-redis';
import { fork, recordHistory, seed, snapshot } from 'keyspace-engine/testing';

// The costly part runs once, and each test gets a copy.
const original = createEngine({ clock: 'manual' });
seed(
  original,
  Array.from({ length: 10_000 }, (_, i) => [`session:${i}`, { hash: { user: i }, ttl: 3600 }]),
);
const saved = snapshot(original);

let engine;
let client;

beforeEach(async () => {
  engine = fork(saved);
  client = await createClient({ engine }).connect();
});

afterEach(() => engine.close());

test('history tells why a session is gone', async () => {
  const history = recordHistory(engine);
  await client.del('session:1');
  await client.expire('session:2', 5);
  engine.clock.advance(6000);
  assert.equal(history.whyGone('session:1').reason, 'deleted');
  assert.equal(history.whyGone('session:2').reason, 'expired');
  assert.deepEqual(history.whyGone('session:2').command.args, ['EXPIRE', 'session:2', '5']);
});

test('the next test finds everything as it was', async () => {
  assert.equal(await client.dbSize(), 10_000);
  assert.equal(await client.ttl('session:2'), 3600);
});
