import { setTimeout as delay } from 'node:timers/promises';
import Redis from 'ioredis';
import { describe, expect, test, vi } from 'vitest';
import { createCluster, keySlot } from '../../src/index.js';
import { listen } from '../../src/node/index.js';
import { startRedisCluster, untilClusterInfo } from '../support/redis-cluster.js';
import { LIVE } from '../support/redis-server.js';
import { clusterSuite, engineRig, type Rig } from './cluster-suite.js';

const realClients = { ioredisCluster: (real) => real.Cluster, nodeRedis: (real) => real };
const host = '127.0.0.1';

describe('the engine', () => {
  clusterSuite({
    ...realClients,
    async rig() {
      const cluster = createCluster();
      return engineRig(cluster, { host, port: (await listen(cluster)).port });
    },
  });

  test('a stopped node closes its port, and opens the same one when it starts', async () => {
    using cluster = createCluster();
    const listener = await listen(cluster);
    expect(listener.nodes.map(({ port }) => port)).toEqual(cluster.nodes.map(({ port }) => port));
    const node = cluster.nodeFor('a');
    node.connect().set('a', 'kept');
    const redis = new Redis(node.port, host, { retryStrategy: () => 10, maxRetriesPerRequest: null });
    const errors = [];
    redis.on('error', ({ code }) => errors.push(code));
    await redis.ping();
    node.stop();
    await vi.waitFor(() => expect(errors).toContain('ECONNREFUSED'), 20_000);
    node.start();
    expect(await redis.get('a')).toBe('kept');
    redis.disconnect();
  });
});

async function redisRig(): Promise<Rig> {
  const cluster = await startRedisCluster(['--cluster-node-timeout', '2000']);
  const ports = cluster.nodes.map(({ port }) => port);
  const admins = ports.map((port) => new Redis(port, host, { protocol: 2 }));
  const ids = await Promise.all(admins.map((admin) => admin.cluster('MYID')));
  return {
    address: { host, port: ports[0] },
    call: (node, name, ...rest) => admins[node].call(name, ...rest),
    async startMove(key, from, to) {
      const setSlot = (node, state, other) => admins[node].call('CLUSTER', 'SETSLOT', keySlot(key), state, ids[other]);
      await setSlot(to, 'IMPORTING', from);
      await setSlot(from, 'MIGRATING', to);
      return {
        moveKey: (moved) => admins[from].call('MIGRATE', host, ports[to], moved, 0, 5000),
        async finish() {
          for (const node of [to, from, 3 - to - from]) await setSlot(node, 'NODE', to);
          // Time for the new epoch to spread, or the next move could take the same one.
          await delay(300);
        },
      };
    },
    async stop(node) {
      admins[node].disconnect();
      await cluster.nodes[node].stop();
      for (const port of ports.toSpliced(node, 1)) await untilClusterInfo(port, /cluster_state:fail/);
    },
    async close() {
      for (const admin of admins) admin.disconnect();
      await cluster.stop();
    },
  };
}

describe.runIf(LIVE)('real Redis', () => clusterSuite({ ...realClients, rig: redisRig }));
