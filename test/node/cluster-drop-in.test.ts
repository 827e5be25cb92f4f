import { once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { createCluster, createEngine, keySlot } from '../../src/index.js';
import * as ioredisEntry from '../../src/node/ioredis.js';
import { adaptIoredisCluster } from '../../src/node/ioredis-cluster.js';
import * as nodeRedisEntry from '../../src/node/node-redis.js';
import { adaptNodeRedis } from '../../src/node/node-redis-adapter.js';
import { forbidNetwork, IOREDIS, NODE_REDIS } from './clients.js';
import { clusterSuite, engineRig } from './cluster-suite.js';

forbidNetwork();

const address = { host: 'cluster.invalid', port: 6379 };
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

clusterSuite({
  ioredisCluster: adaptIoredisCluster,
  nodeRedis: adaptNodeRedis,
  async rig() {
    const engine = createCluster();
    return engineRig(engine, address, { engine });
  },
});

test('clients of either library that start from one address share a cluster', async () => {
  const first = new ioredisEntry.Cluster(['redis://cluster.invalid:6379', { host: 'other.invalid' }]);
  const second = await nodeRedisEntry.createCluster({ rootNodes: [{ url: 'redis://other.invalid' }] }).connect();
  await first.set('a', '1');
  expect(await second.get('a')).toBe('1');
  expect(second.engine).toBe(ioredisEntry.sharedCluster(address));
  expect(await new ioredisEntry.Cluster().get('a')).toBeNull();
});

test('an engine is no cluster', () => {
  expect(() => new ioredisEntry.Cluster([], { engine: createEngine() })).toThrow('createCluster');
  expect(() => nodeRedisEntry.createCluster({ engine: createEngine() })).toThrow('createCluster');
});

describe.each(IOREDIS)('$name', ({ real, options }) => {
  const Cluster = adaptIoredisCluster(real);
  const connect = (engine, redisOptions = {}, more = {}) =>
    new Cluster([address], { engine, redisOptions: { ...options, ...redisOptions }, ...more });

  test('logs in to every node, with TLS asked for, as does a duplicate', async () => {
    using engine = createCluster({ config: { requirepass: 'secret' } });
    const client = connect(engine, { password: 'secret', tls: {} });
    await Promise.all(['a', 'b', 'c'].map((key) => client.set(key, key)));
    expect(await client.duplicate().get('a')).toBe('a');
  });

  test('tries again until both keys have moved', async () => {
    using engine = createCluster();
    const client = connect(engine, {}, { retryDelayOnTryAgain: 20, maxRedirections: 1000 });
    await client.mset('{b}1', 1, '{b}2', 2);
    const move = engine.startMove(keySlot('b'), engine.nodes[1]);
    move.moveKey('{b}1');
    const values = client.mget('{b}1', '{b}2');
    await eventually(() => expect(move.from.connect().call('INFO', 'errorstats')).toContain('TRYAGAIN'));
    move.finish();
    expect(await values).toEqual(['1', '2']);
  });

  test('carries on when a node comes back', async () => {
    using engine = createCluster();
    const client = connect(engine).on('error', () => {});
    await client.set('a', 'kept');
    engine.nodeFor('a').stop();
    const value = client.get('a');
    await once(client, 'node error').catch(() => {});
    engine.nodeFor('a').start();
    expect(await value).toBe('kept');
  });

  test('ends with the cluster', async () => {
    const client = connect(createCluster());
    await client.get('a');
    client.engine.close();
    await once(client, 'end');
    expect(client.nodes()).toEqual([]);
  });

  test('follows fake timers', async () => {
    vi.useFakeTimers();
    using engine = createCluster();
    const client = connect(engine);
    await client.set('a', 'v', 'EX', 60);
    await vi.advanceTimersByTimeAsync(60_001);
    expect(await client.get('a')).toBeNull();
  });
});

describe.each(NODE_REDIS)('$name', ({ real, options }) => {
  const connect = (engine, defaults = {}) =>
    adaptNodeRedis(real)
      .createCluster({ ...options, engine, rootNodes: [{ socket: address }], defaults })
      .on('error', () => {})
      .connect();

  test('logs in to every node, with TLS asked for, as does a duplicate', async () => {
    using engine = createCluster({ config: { requirepass: 'secret' } });
    const client = await connect(engine, { password: 'secret', socket: { tls: true } });
    await Promise.all(['a', 'b', 'c'].map((key) => client.set(key, key)));
    expect(await (await client.duplicate().connect()).get('a')).toBe('a');
  });

  test('carries on when a node comes back', async () => {
    using engine = createCluster();
    const client = await connect(engine, { socket: { reconnectStrategy: 5 } });
    await client.set('a', 'kept');
    engine.nodeFor('a').stop();
    await expect(client.get('b')).rejects.toThrow('CLUSTERDOWN');
    engine.nodeFor('a').start();
    await eventually(async () => expect(await client.get('a')).toBe('kept'));
  });

  test('ends with the cluster', async () => {
    const client = await connect(createCluster());
    client.engine.close();
    expect(client.isOpen).toBe(false);
  });
});
