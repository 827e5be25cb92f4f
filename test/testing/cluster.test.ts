import { describe, expect, onTestFinished, test } from 'vitest';
import { createCluster, createEngine, keySlot } from '../../src/index.js';
import { adaptIoredisCluster } from '../../src/node/ioredis-cluster.js';
import { createCluster as createNodeRedisCluster } from '../../src/node/node-redis.js';
import {
  addFault,
  addProductionChecks,
  clearFaults,
  dump,
  fork,
  hostileScan,
  recordHistory,
  restore,
  seed,
  snapshot,
} from '../../src/testing/index.js';
import { forbidNetwork, IOREDIS } from '../node/clients.js';
import { NOW, names } from './support.js';

forbidNetwork();

// With three masters, 'b' is on the first, 'c' on the second and 'a' on the third.
function start(options = {}) {
  const cluster = createCluster({ clock: 'manual', now: NOW, seed: 1, ...options });
  onTestFinished(() => cluster.close());
  return { cluster, redis: cluster.connect() };
}

const numbered = (keys) => Object.fromEntries(keys.map((key, i) => [key, String(i)]));

test('every node scans hostilely, and no key is missed', () => {
  const { cluster } = start();
  seed(cluster, numbered(names('k', 60)));
  const mode = hostileScan(cluster);
  const seen = [];
  for (const node of cluster.nodes) {
    const redis = node.connect();
    let page = redis.scan('0');
    expect(page.keys).toEqual([]);
    while (page.cursor !== '0') {
      page = redis.scan(page.cursor);
      seen.push(...page.keys);
    }
  }
  expect(new Set(seen)).toEqual(new Set(names('k', 60)));
  expect(seen.length).toBeGreaterThan(60);
  mode.remove();
  for (const node of cluster.nodes) expect(node.connect().scan('0').keys).not.toEqual([]);
});

describe('faults', () => {
  test('nodes share the counts, and a redirection uses none up', () => {
    const { cluster, redis } = start();
    const fault = addFault(cluster, { command: 'incr', after: 1, times: 1, effect: 'error', error: 'OOM' });
    expect(redis.incr('a')).toBe(1);
    expect(() => redis.incr('c')).toThrow('OOM');
    expect([redis.incr('b'), redis.incr('c'), fault.count]).toEqual([1, 1, 1]);
  });

  test('a lost reply applies the write where ASK leads', () => {
    const { cluster, redis } = start();
    cluster.startMove(keySlot('a'), cluster.nodes[1]);
    addFault(cluster, { times: 1, effect: 'lose-reply' });
    expect(() => redis.incr('a')).toThrow('ECONNRESET');
    expect(dump(cluster.nodes[1].engine)).toEqual({ a: '1' });
  });

  test('a fault on one node leaves the others alone, and its delay moves the one clock', () => {
    const { cluster, redis } = start();
    addFault(cluster.nodeFor('a').engine, { client: redis, effect: 'delay', ms: 50 });
    redis.get('b');
    cluster.connect().get('a');
    expect(cluster.clock.now()).toBe(NOW);
    redis.get('a');
    expect(cluster.nodes.map(({ engine }) => engine.clock.now() - NOW)).toEqual([50, 50, 50]);
    clearFaults(cluster);
    redis.get('a');
    expect(cluster.clock.now()).toBe(NOW + 50);
  });

  test('what runs during a hold is not held on another node', () => {
    const { cluster, redis } = start();
    const fault = addFault(cluster, { command: 'incr', effect: 'hold', meanwhile: () => cluster.connect().incr('c') });
    redis.incr('a');
    expect([dump(cluster), fault.count]).toEqual([{ a: '1', c: '1' }, 1]);
    expect(() => addFault(cluster, { client: 1, effect: 'drop' })).toThrow('its own CLIENT IDs');
  });

  test.each([
    ...IOREDIS.map(({ name, real, options }) => ({
      name,
      open: (engine) => new (adaptIoredisCluster(real))({ engine, redisOptions: options }),
    })),
    { name: 'node-redis', open: (engine) => createNodeRedisCluster({ engine }).connect() },
  ])("an error spares the handshake of $name's cluster client", async ({ open }) => {
    const { cluster } = start();
    addFault(cluster, { times: 1, effect: 'error', error: 'ERR boom' });
    const client = await open(cluster);
    await expect(client.incr('a')).rejects.toThrow('ERR boom');
    expect(await client.incr('a')).toBe(1);
  });
});

describe('snapshots', () => {
  const stateOf = (cluster) => ({
    time: cluster.clock.now(),
    nodes: cluster.nodes.map((node) => [node.slots, node.isUp, dump(node.engine)]),
    seen: cluster.nodes
      .filter(({ isUp }) => isUp)
      .map((node) => node.connect())
      .map((redis) => [redis.keys('*'), redis.call('CLUSTER', 'NODES'), redis.call('CONFIG', 'GET', '*')]),
  });

  test('hold the keys, the slots, a move under way and which nodes are stopped', () => {
    const { cluster, redis } = start();
    seed(cluster, { ...numbered(names('{a}', 30)), b: { string: 'v', ttl: 5 }, c: 'v' });
    cluster.nodes[0].connect().call('CONFIG', 'SET', 'maxmemory', '9mb', 'cluster-announce-port', 9000);
    cluster.moveSlot(keySlot('b'), cluster.nodes[2]);
    const move = cluster.startMove(keySlot('a'), cluster.nodes[0]);
    move.moveKey('{a}7');
    cluster.nodes[1].stop();
    const saved = snapshot(cluster);
    const expected = stateOf(cluster);

    cluster.nodes[1].start();
    move.finish();
    cluster.moveSlot(keySlot('c'), cluster.nodes[0]);
    cluster.clock.advance(6000);
    cluster.nodes[2].stop();
    restore(cluster, saved);
    expect(stateOf(cluster)).toEqual(expected);

    const copy = fork(saved);
    expect(stateOf(copy)).toEqual(expected);
    for (const each of [cluster, copy]) each.nodes[1].start();
    for (const client of [redis, copy.connect()]) {
      expect([client.get('{a}7'), client.incr('{a}8'), client.ttl('b'), client.get('c')]).toEqual(['7', 9, 5, 'v']);
    }
  });

  test('a client that waits on a slot which goes back follows it', async () => {
    const { cluster, redis } = start();
    const saved = snapshot(cluster);
    cluster.moveSlot(keySlot('a'), cluster.nodes[0]);
    const popped = redis.blpop('a', 0);
    restore(cluster, saved);
    seed(cluster, { a: { list: ['job'] } });
    expect(Object.values(await popped)).toEqual(['a', 'job']);
  });

  test('a lone engine in cluster mode forks with its slots', () => {
    const engine = createEngine({ config: { 'cluster-enabled': true } });
    engine.connect().call('CLUSTER', 'ADDSLOTSRANGE', 0, 16383);
    seed(engine, { a: 'v' });
    expect(fork(engine).connect().get('a')).toBe('v');
  });

  test('refuse a lone node, and another shape', () => {
    const { cluster } = start();
    const saved = snapshot(cluster);
    expect(() => snapshot(cluster.nodes[0].engine)).toThrow('the whole cluster');
    expect(() => restore(cluster.nodes[0].engine, saved)).toThrow('the whole cluster');
    expect(() => restore(createEngine(), saved)).toThrow('cluster mode');
    expect(() => restore(start({ masters: 2 }).cluster, saved)).toThrow('has 3 nodes, and the cluster 2');
  });
});

describe('fixtures', () => {
  test('each key goes where a client will look for it, during a move too', () => {
    const { cluster, redis } = start();
    redis.set('{a}old', 'x');
    const move = cluster.startMove(keySlot('a'), cluster.nodes[0]);
    const fixture = numbered(['b', 'c', '{a}new', '{a}old']);
    seed(cluster, fixture);
    expect(Object.keys(fixture).map((key) => redis.get(key))).toEqual(['0', '1', '2', '3']);
    expect(move.remainingKeys()).toEqual(['{a}old']);
    expect(JSON.stringify(dump(cluster))).toBe(JSON.stringify(fixture));
  });

  test('a bad one loads nothing on any node', () => {
    const { cluster } = start();
    expect(() => seed(cluster, { b: 'v', c: 'v', a: null })).toThrow('fixture["a"]');
    expect(() => seed(cluster.nodes[0].engine, { b: 'v', a: 'v' })).toThrow('fixture["a"]: Slot 15495 is on another');
    expect(() => seed(cluster, { b: 'v' }, { db: 1 })).toThrow('from 0 to 0');
    expect(dump(cluster)).toEqual({});
  });
});

test('history is one list, and follows a key to its new node', () => {
  const { cluster, redis } = start();
  const history = recordHistory(cluster);
  redis.set('a', 'v');
  redis.set('c', 'v', { px: 10 });
  expect(history.commands().map(({ node, args }) => `${node} ${args[1]}`)).toEqual(['0 a', '2 a', '2 c', '1 c']);
  for (const key of ['a', 'c']) cluster.moveSlot(keySlot(key), cluster.nodes[0]);
  expect(history.whyGone('a')).toBeUndefined();
  redis.del('a');
  cluster.clock.advance(500);
  expect(history.whyGone('a')).toMatchObject({ reason: 'deleted', command: { node: 0, args: ['DEL', 'a'] } });
  expect(history.whyGone('c')).toMatchObject({ reason: 'expired', time: NOW + 10 });
});

test('production checks watch every node', () => {
  const { cluster, redis } = start();
  seed(cluster, { a: { list: [1, 2] } });
  const seen = [];
  addProductionChecks(cluster, { largeDel: 1, onViolation: ({ check, command }) => seen.push([check, command.node]) });
  cluster.nodes[1].connect().keys('*');
  redis.del('a');
  expect(seen).toEqual([
    ['keys', 1],
    ['largeDel', 2],
  ]);
});
