import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createCluster, createEngine, keySlot } from '../../src/index.js';
import { listen } from '../../src/node/index.js';

const HOST = '127.0.0.1';

/** A target that answers only when the test says so. */
async function decoy() {
  const sockets = [];
  const server = createServer((socket) => void sockets.push(socket.on('error', () => {}).resume()));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, HOST), 'listening');
  const called = () => vi.waitFor(() => expect(sockets).toHaveLength(1), 20_000).then(() => sockets[0]);
  return { sockets, called, port: server.address().port };
}

async function served() {
  const engine = createEngine({ clock: 'manual' });
  onTestFinished(() => engine.close());
  await listen(engine);
  const redis = engine.connect();
  redis.mset({ a: '1', b: '2' });
  return { engine, redis, other: engine.connect(), target: await decoy() };
}

test('an engine that is not being served dials nothing', async () => {
  const { port, sockets } = await decoy();
  const redis = createEngine().connect();
  redis.set('a', '1');
  await expect(redis.migrate(HOST, port, 'a')).rejects.toThrow('IOERR');
  expect([sockets.length, redis.incr('a')]).toEqual([0, 2]);
});

test('no write to a key is lost while the target has yet to answer', async () => {
  const { redis, other, target } = await served();
  const moving = redis.migrate(HOST, target.port, 'a');
  const writing = other.connection.runOrWait(['append', 'a', 'new']);
  (await target.called()).write('+OK\r\n+OK\r\n');
  expect([await moving, await writing, redis.get('a')]).toEqual(['OK', 3, 'new']);
});

test("the timeout runs on the engine's clock, and keys that were not confirmed stay", async () => {
  const { engine, redis, target } = await served();
  const moving = redis.migrate(HOST, target.port, ['a', 'b'], { timeout: 100 });
  await target.called();
  engine.clock.advance(100);
  await expect(moving).rejects.toThrow('IOERR error or timeout reading');
  expect(redis.incr('a') + redis.incr('b')).toBe(5);
});

test.each([
  ['is no Redis', 'HTTP/1.1 400 Bad Request\r\nServer: x\r\n\r\n', ['a', 'b']],
  ['hangs up half way', '+OK\r\n+OK\r\n', ['b']],
])('a target that %s', async (_, answer, left) => {
  const { redis, target } = await served();
  const moving = redis.migrate(HOST, target.port, ['a', 'b']);
  (await target.called()).end(answer);
  await expect(moving).rejects.toThrow('IOERR');
  expect(redis.keys('*').sort()).toEqual(left);
});

test('a move is finished though its client has gone', async () => {
  const { redis, other, target } = await served();
  redis.migrate(HOST, target.port, 'a').catch(() => {});
  redis.close();
  (await target.called()).write('+OK\r\n+OK\r\n');
  await vi.waitFor(() => expect(other.keys('*')).toEqual(['b']), 20_000);
});

test('a script cannot wait for the target', () => {
  const redis = createEngine().connect();
  redis.set('a', '1');
  expect(() => redis.call('EVAL', `return redis.call('MIGRATE', '${HOST}', 1, 'a', 0, 0)`, 0)).toThrow('cannot wait');
});

test("a cluster's nodes reach each other with no socket, need the password, and tell their replicas", async () => {
  using cluster = createCluster({ replicas: 1, config: { requirepass: 'secret' } });
  const [source, target, , sourceReplica, targetReplica] = cluster.nodes.map((node) => node.connect());
  for (const client of [source, target, sourceReplica, targetReplica]) client.call('AUTH', 'secret');
  source.set('b', '1');
  const migrate = (key, options?) => source.migrate('localhost', 7001, key, options);
  await expect(migrate('b')).rejects.toThrow('NOAUTH');
  await expect(migrate('b', { password: 'secret' })).rejects.toThrow('MOVED 3300');
  const move = cluster.startMove(keySlot('b'), cluster.nodes[1]);
  expect([await migrate(['b', '{b}none']), await migrate('b')]).toEqual(['OK', 'NOKEY']);
  move.finish();
  expect([sourceReplica.dbsize(), targetReplica.keys('*')]).toEqual([0, ['b']]);
});

function moving() {
  const cluster = createCluster({ replicas: 1, clock: 'manual' });
  onTestFinished(() => cluster.close());
  const [source, target, , sourceReplica, targetReplica] = cluster.nodes.map((node) => node.connect());
  source.set('b', '1', { px: 5000 });
  source.set('{b}2', '2');
  const move = cluster.startMove(keySlot('b'), cluster.nodes[1]);
  return { cluster, move, source, target, sourceReplica, targetReplica };
}

describe.each([
  [
    'a transaction',
    (redis, ...args) =>
      redis
        .multi()
        .call('MIGRATE', ...args)
        .exec()[0],
  ],
  ['a script', (redis, ...args) => redis.call('EVAL', "return redis.call('MIGRATE', unpack(ARGV))", 0, ...args)],
])('inside %s', (_, migrate) => {
  test('keys move to a node of the cluster, with their TTLs, and the replicas follow', () => {
    const { move, source, target, sourceReplica, targetReplica } = moving();
    expect(migrate(source, HOST, 7001, '{b}2', 0, 100, 'COPY')).toBe('OK');
    expect(source.dbsize()).toBe(2);
    expect(() => migrate(source, HOST, 7001, '', 0, 100, 'KEYS', 'b', '{b}2')).toThrow('error: BUSYKEY');
    expect([source.keys('*'), sourceReplica.keys('*')]).toEqual([['{b}2'], ['{b}2']]);
    expect(migrate(source, HOST, 7001, '{b}2', 0, 100, 'REPLACE')).toBe('OK');
    expect([source.dbsize(), sourceReplica.dbsize(), targetReplica.dbsize()]).toEqual([0, 0, 2]);
    move.finish();
    expect([target.get('b'), target.pttl('b')]).toEqual(['1', 5000]);
  });

  test('a target that does not answer at once gives IOERR, and the key stays', () => {
    const { cluster, source, target } = moving();
    target.call('CLIENT', 'PAUSE', 1000, 'WRITE');
    for (const port of [7000, 7001]) expect(() => migrate(source, HOST, port, 'b', 0, 100)).toThrow('timeout reading');
    cluster.clock.advance(1000);
    expect([source.dbsize(), target.dbsize()]).toEqual([2, 0]);
    cluster.nodes[1].connect().call('CONFIG', 'SET', 'requirepass', 'secret');
    expect(() => migrate(source, HOST, 7001, 'b', 0, 100)).toThrow('NOAUTH');
    expect(migrate(source, HOST, 7001, 'b', 0, 100, 'AUTH', 'secret')).toBe('OK');
    cluster.nodes[1].stop();
    source.configSet({ 'cluster-require-full-coverage': 'no' });
    expect(() => migrate(source, HOST, 7001, '{b}2', 0, 100)).toThrow('timeout writing');
  });

  test('listeners on the target and its replica may call the source', () => {
    const { cluster, source } = moving();
    const sizes = [];
    for (const node of [cluster.nodes[1], cluster.nodes[4]]) {
      node.connect().configSet({ 'notify-keyspace-events': 'EA' });
      node.connect().subscribe('__keyevent@0__:restore', () => sizes.push(cluster.nodes[0].connect().dbsize()));
    }
    migrate(source, HOST, 7001, 'b', 0, 100);
    expect(sizes).toEqual([1, 1]);
  });
});
