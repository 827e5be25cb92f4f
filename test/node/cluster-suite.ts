// What an application does with a cluster client, run alike in process, over TCP and on a real Redis Cluster.
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { type Cluster, keySlot } from '../../src/index.js';
import { IOREDIS, NODE_REDIS } from './clients.js';

/** Three masters. A node is named by its place in the order of the slots. */
export interface Rig {
  /** What a client is given to find the cluster. */
  address: { host: string; port: number };
  options?: object;
  call(node: number, ...argv: string[]): Promise<unknown>;
  startMove(key: string, from: number, to: number): Promise<{ moveKey(key: string): unknown; finish(): unknown }>;
  stop(node: number): unknown;
  close(): unknown;
}

export interface Transport {
  rig(): Promise<Rig>;
  ioredisCluster(real): unknown;
  nodeRedis(real): unknown;
}

export function engineRig(cluster: Cluster, address: Rig['address'], options?: object): Rig {
  return {
    address,
    options,
    async call(node, name, ...rest) {
      using client = cluster.nodes[node].connect();
      return client.call(name, ...rest);
    },
    startMove: async (key, _from, to) => cluster.startMove(keySlot(key), cluster.nodes[to]),
    stop: (node) => cluster.nodes[node].stop(),
    close: () => cluster.close(),
  };
}

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

/** The two libraries behind one face. */
async function openIoredis(Cluster, rig: Rig, redisOptions: object) {
  const retries = { retryDelayOnClusterDown: 1, maxRedirections: 8 };
  const options = { ...rig.options, ...retries, slotsRefreshTimeout: 20_000, shardedSubscribers: true, redisOptions };
  const client = new Cluster([rig.address], options);
  await once(client, 'ready');
  client.on('error', () => {});
  return {
    client,
    mget: (...keys) => client.mget(keys),
    blpop: async (key) => (await client.blpop(key, 0))[1],
    incrTwice: async (key) => (await client.multi().incr(key).incr(key).exec()).map(([, reply]) => reply),
    evaluate: (script, key) => client.eval(script, 1, key),
    keysByNode: () => Promise.all(client.nodes('master').map((node) => node.keys('user:*'))),
    spublish: (channel, message) => client.spublish(channel, message),
    async listen(command, channel, heard) {
      client.on(command === 'subscribe' ? 'message' : 'smessage', (on, message) => on === channel && heard(message));
      await client[command](channel);
    },
    close: () => client.disconnect(),
  };
}

async function openNodeRedis({ createCluster }, rig: Rig, options: object) {
  const client = createCluster({ ...rig.options, ...options, rootNodes: [{ socket: rig.address }] });
  await client.on('error', () => {}).connect();
  return {
    client,
    mget: (...keys) => client.mGet(keys),
    blpop: async (key) => (await client.blPop(key, 0)).element,
    incrTwice: (key) => client.multi().incr(key).incr(key).exec(),
    evaluate: (script, key) => client.eval(script, { keys: [key] }),
    keysByNode: () => Promise.all(client.masters.map(async (node) => (await client.nodeClient(node)).keys('user:*'))),
    spublish: (channel, message) => client.sPublish(channel, message),
    listen: (command, channel, heard) =>
      client[command === 'subscribe' ? command : 'sSubscribe'](channel, (message) => heard(message)),
    close: () => client.destroy(),
  };
}

export function clusterSuite(transport: Transport): void {
  const clients = [
    ...IOREDIS.map(({ name, real, options }) => ({
      name,
      open: (rig) => openIoredis(transport.ioredisCluster(real), rig, options),
    })),
    ...NODE_REDIS.map(({ name, real, options }) => ({
      name,
      open: (rig) => openNodeRedis(transport.nodeRedis(real), rig, options),
    })),
  ];

  // The tags b, bar and f are on node 0, c on node 1, and a on node 2.
  describe.each(clients)('$name', ({ name, open }) => {
    let rig: Rig;
    let app: Awaited<ReturnType<typeof open>>;
    beforeAll(async () => {
      rig = await transport.rig();
      app = await open(rig);
    }, 60_000);
    afterAll(async () => {
      app?.close();
      await rig.close();
    });

    test('spreads keys over the masters', async () => {
      const keys = Array.from({ length: 100 }, (_, i) => `user:${i}`);
      await Promise.all(keys.map((key) => app.client.set(key, key)));
      expect(await Promise.all(keys.map((key) => app.client.get(key)))).toEqual(keys);
      const byNode = await app.keysByNode();
      expect(byNode.map(({ length }) => length).sort()).toEqual([28, 36, 36]);
    });

    test('runs transactions and scripts in one slot, and is refused two', async () => {
      expect(await app.incrTwice('{a}n')).toEqual([1, 2]);
      expect(await app.evaluate("return redis.call('INCR', KEYS[1])", '{a}n')).toBe(3);
      expect(await app.mget('{a}n', '{a}none')).toEqual(['3', null]);
      await expect(app.client.rename('b', 'bar')).rejects.toThrow('CROSSSLOT');
    });

    test('follows a slot as it moves key by key', async () => {
      await Promise.all(['{b}1', '{b}2'].map((key) => app.client.set(key, key)));
      const move = await rig.startMove('b', 0, 1);
      await move.moveKey('{b}1');
      expect([await app.client.get('{b}1'), await app.client.get('{b}2')]).toEqual(['{b}1', '{b}2']);
      await app.client.set('{b}3', 'new');
      expect(await rig.call(1, 'CLUSTER', 'COUNTKEYSINSLOT', '3300')).toBe(2);
      await move.moveKey('{b}2');
      await move.finish();
      expect(await app.mget('{b}1', '{b}2', '{b}3')).toEqual(['{b}1', '{b}2', 'new']);
    });

    test('waits on in the new place when the slot of a blocked command moves', async () => {
      const popped = app.blpop('{bar}jobs');
      await eventually(async () => expect(await rig.call(0, 'INFO', 'clients')).toContain('blocked_clients:1'));
      await (await rig.startMove('bar', 0, 2)).finish();
      await rig.call(2, 'RPUSH', '{bar}jobs', 'job');
      expect(await popped).toBe('job');
    });

    test('hears what any node publishes', async () => {
      const heard = [];
      await app.listen('subscribe', 'news', (message) => heard.push(message));
      for (const node of [0, 1, 2]) await rig.call(node, 'PUBLISH', 'news', `from ${node}`);
      await eventually(() => expect(heard.toSorted()).toEqual(['from 0', 'from 1', 'from 2']));
    });

    test('hears a shard channel', async () => {
      const heard = [];
      await app.listen('ssubscribe', 'c', (message) => heard.push(message));
      expect(await app.spublish('c', 'hello')).toBe(1);
      await eventually(() => expect(heard).toEqual(['hello']));
      expect(await rig.call(1, 'PUBSUB', 'SHARDCHANNELS')).toEqual(['c']);
    });

    // node-redis 5 does not, on real Redis either.
    test.skipIf(name.startsWith('node-redis 5'))('subscribes again when a shard channel moves', async () => {
      const heard = [];
      await app.listen('ssubscribe', '{c}moving', (message) => heard.push(message));
      await (await rig.startMove('c', 1, 0)).finish();
      // ioredis learns of the move from a redirection.
      await app.client.get('c');
      await eventually(async () => expect(await app.spublish('{c}moving', 'again')).toBe(1));
      await eventually(() => expect(heard).toEqual(['again']));
    });

    test('is told that the cluster is down when a master is', async () => {
      await app.client.get('f');
      await rig.stop(2);
      // ioredis tries again on nodes picked at random, so its last error may be the stopped one's.
      await eventually(() => expect(app.client.get('f')).rejects.toThrow('CLUSTERDOWN'));
    });
  });
}
