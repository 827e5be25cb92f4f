import { describe, expect, test } from 'vitest';
import { createCluster, createEngine, keySlot } from '../../src/index.js';
import { catalogueFor } from '../../src/profiles/catalogue.js';

// The key `b` is in slot 3300 on node 0, `bar` in 5061 on node 0, `c` in 7365 on node 1, and `a` in 15495 on node 2.
const fresh = (options = {}) => createCluster({ seed: 1, clock: 'manual', ...options });

describe('createCluster', () => {
  test('deals the slots out as redis-cli does', () => {
    expect(fresh().nodes.map(({ slots }) => slots)).toEqual([[[0, 5460]], [[5461, 10922]], [[10923, 16383]]]);
    expect(fresh({ masters: 1 }).nodes[0].slots).toEqual([[0, 16383]]);
  });

  test.each([0, 101, 1.5, '3'])('refuses %j masters', (masters) => {
    expect(() => createCluster({ masters })).toThrow('from 1 to 100');
  });

  test('repeats from its seed, with an id for each node', () => {
    const ids = () => fresh().nodes.map(({ id }) => id);
    expect(ids()).toEqual(ids());
    expect(new Set(ids()).size).toBe(3);
  });

  test('has one clock', async () => {
    const cluster = fresh();
    const redis = cluster.connect();
    for (const key of ['a', 'b', 'c']) redis.set(key, 'v', { px: 100 });
    const popped = cluster.connect().blpop('{a}jobs', 0.1);
    cluster.clock.advance(101);
    expect(['a', 'b', 'c'].map((key) => redis.get(key))).toEqual([null, null, null]);
    expect(await popped).toBeNull();
  });
});

describe("the cluster's client", () => {
  test("follows MOVED, which a node's own client throws", () => {
    const cluster = fresh();
    cluster.connect().set('a', '1');
    expect(cluster.nodeFor('a').connect().get('a')).toBe('1');
    expect(() => cluster.nodes[0].connect().get('a')).toThrow('MOVED 15495 127.0.0.1:7002');
  });

  test('takes a transaction to its slot, and keeps a WATCH while it is elsewhere', () => {
    const cluster = fresh();
    const redis = cluster.connect();
    expect(redis.multi().ping().incr('a').incr('{a}2').exec()).toEqual(['PONG', 1, 1]);
    redis.watch('a');
    redis.get('b');
    cluster.connect().incr('a');
    expect(redis.multi().incr('a').exec()).toBeNull();
    expect(() => redis.multi().incr('a').incr('b').exec()).toThrow('EXECABORT');
    expect(() => redis.multi().incr('b').incr('bar').exec()).toThrow('CROSSSLOT');
    expect([redis.get('a'), redis.get('b')]).toEqual(['2', null]);
  });

  test('forgets every WATCH at EXEC and UNWATCH, wherever it was', () => {
    const cluster = fresh();
    const redis = cluster.connect();
    for (const forget of [() => redis.unwatch(), () => redis.multi().ping().exec()]) {
      redis.watch('a');
      redis.get('b');
      forget();
      cluster.connect().incr('a');
      expect(redis.multi().del('a').exec()).toEqual([1]);
    }
  });

  test('never runs a transaction on one node while a key is watched on another', () => {
    const cluster = fresh();
    const redis = cluster.connect();
    redis.watch('a');
    cluster.connect().incr('a');
    expect(() => redis.watch('b')).toThrow('MOVED');
    expect(() => redis.multi().incr('b').exec()).toThrow('EXECABORT');
    expect(redis.multi().incr('b').exec()).toEqual([1]);
  });

  test('says so when a WATCH was lost with its node', () => {
    const cluster = fresh();
    const redis = cluster.connect();
    redis.watch('a');
    cluster.nodeFor('a').stop();
    cluster.nodeFor('a').start();
    redis.get('a');
    expect(() => redis.multi().incr('a').exec()).toThrow('watched keys');
    expect(redis.multi().incr('a').exec()).toEqual([1]);
  });

  test('logs in to each node that it reaches', () => {
    const redis = fresh({ config: { requirepass: 'secret' } }).connect();
    redis.auth('secret');
    expect(redis.set('a', '1')).toBe('OK');
    redis.reset();
    expect(() => redis.get('b')).toThrow('NOAUTH');
  });

  test('refuses what would silently cover one node', () => {
    const redis = fresh().connect();
    for (const call of [() => redis.keys('*'), () => redis.scan('0'), () => redis.flushall(), () => redis.dbsize()]) {
      expect(call).toThrow('concerns one node');
    }
    expect(() => redis.ssubscribe('a')).toThrow('concerns one node');
  });

  test('closes its connection to every node', () => {
    const cluster = fresh();
    const redis = cluster.connect();
    for (const key of ['a', 'b', 'c']) redis.get(key);
    redis.close();
    expect(() => redis.get('b')).toThrow('closed');
    expect(cluster.nodes.map(({ engine }) => engine.server.clients.size)).toEqual([0, 0, 0]);
  });
});

describe('a scan', () => {
  test('has the slot in the low 14 bits of its cursor, and takes slots in order', () => {
    const redis = fresh({ masters: 1 }).nodes[0].connect();
    const keys = ['a', 'b', 'c'].flatMap((tag) => Array.from({ length: 100 }, (_, i) => `{${tag}}${i}`));
    for (const key of keys) redis.set(key, 'v');
    const walk = (match) => {
      const [slots, found] = [new Set(), new Set()];
      let cursor = '0';
      do {
        const page = redis.scan(cursor, { match });
        for (const key of page.keys) found.add(key);
        cursor = page.cursor;
        slots.add(Number(cursor) % 16384);
      } while (cursor !== '0');
      return [[...slots], found.size];
    };
    expect(walk('*')).toEqual([[3300, 7365, 15495, 0], 300]);
    expect(walk('{c}*')).toEqual([[7365, 0], 100]);
    expect(walk('?c}*')).toEqual([[3300, 7365, 15495, 0], 100]);
  });
});

describe('moving a slot', () => {
  test('goes key by key, with ASK and TRYAGAIN on the way', () => {
    const cluster = fresh();
    const [redis, old] = [cluster.connect(), cluster.nodes[0].connect()];
    redis.set('{b}1', 'one', { px: 500 });
    redis.rpush('{b}2', 'two');
    const move = cluster.startMove(keySlot('b'), cluster.nodes[1]);
    expect([move.moveKey('{b}1'), move.moveKey('{b}1'), move.remainingKeys()]).toEqual([true, false, ['{b}2']]);
    expect(() => old.get('{b}1')).toThrow('ASK 3300 127.0.0.1:7001');
    expect([redis.pttl('{b}1'), redis.llen('{b}2')]).toEqual([500, 1]);
    expect(redis.multi().get('{b}1').exec()).toEqual(['one']);
    expect(() => redis.exists('{b}1', '{b}2')).toThrow('TRYAGAIN');
    move.finish();
    expect(redis.exists('{b}1', '{b}2')).toBe(2);
    expect(() => old.get('{b}1')).toThrow('MOVED 3300 127.0.0.1:7001');
    expect([cluster.nodeFor('b'), old.dbsize()]).toEqual([cluster.nodes[1], 0]);
  });

  test('takes a blocked command along, and ends a shard subscription', async () => {
    const cluster = fresh();
    const popped = cluster.connect().blpop('b', 0);
    const subscription = cluster.nodes[0].connect().ssubscribe('b');
    cluster.connect().spublish('b', 'last');
    cluster.moveSlot(3300, cluster.nodes[2]);
    cluster.connect().rpush('b', 'job');
    expect(await popped).toEqual({ key: 'b', element: 'job' });
    const heard = [];
    for await (const { message } of subscription) heard.push(message);
    expect(heard).toEqual(['last']);
  });

  test('refuses a mistake, and loses nothing', () => {
    const cluster = fresh();
    const [first, second, third] = cluster.nodes;
    cluster.connect().set('b', 'kept');
    expect(() => cluster.startMove(3300, first)).toThrow('already owns');
    expect(() => cluster.startMove('b', second)).toThrow('keySlot(key)');
    expect(() => cluster.startMove(3300, fresh().nodes[1])).toThrow('cluster.nodes');
    const move = cluster.startMove(3300, second);
    expect(() => cluster.startMove(3300, third)).toThrow('another node');
    expect(() => move.moveKey('a')).toThrow('slot 15495');
    second.stop();
    expect(() => move.finish()).toThrow('stopped');
    second.start();
    move.finish();
    expect(() => move.finish()).toThrow('has ended');
    expect(cluster.connect().get('b')).toBe('kept');
  });

  test('keeps every key through many moves', () => {
    const cluster = fresh({ masters: 4 });
    const redis = cluster.connect();
    const counts = [0, 0, 0, 0, 0];
    const bump = (n) => expect(redis.incr(`{b}${n}`)).toBe(++counts[n]);
    for (let round = 1; round <= 20; round++) {
      const move = cluster.startMove(3300, cluster.nodes[(round * 3) % 4]);
      for (const n of counts.keys()) {
        if ((round + n) % 3 > 0) move.moveKey(`{b}${n}`);
        bump(n);
      }
      move.finish();
      bump(round % 5);
    }
  });
});

describe('stopping a node', () => {
  test('takes the cluster down until it starts again, with its data', async () => {
    const cluster = fresh();
    const redis = cluster.connect();
    const node = cluster.nodeFor('a');
    redis.set('a', 'kept');
    const [here, there] = [cluster.connect().blpop('b', 0), cluster.connect().blpop('{a}jobs', 0)];
    node.stop();
    await expect(here).rejects.toThrow('CLUSTERDOWN');
    await expect(there).rejects.toMatchObject({ code: 'ECONNRESET' });
    expect(() => node.connect()).toThrow(expect.objectContaining({ code: 'ECONNREFUSED' }));
    expect(() => redis.get('b')).toThrow('CLUSTERDOWN The cluster is down');
    node.start();
    expect(redis.get('a')).toBe('kept');
  });

  test('costs only its own slots without full coverage', () => {
    const cluster = fresh({ config: { 'cluster-require-full-coverage': false } });
    const redis = cluster.connect();
    cluster.nodeFor('a').stop();
    expect(() => redis.get('a')).toThrow(expect.objectContaining({ code: 'ECONNREFUSED' }));
    expect(redis.set('b', '1')).toBe('OK');
  });
});

describe('typed methods', () => {
  test.each([2, 3])('describe the cluster in RESP%i', (protocol) => {
    const { nodes } = fresh();
    const { id } = nodes[0];
    const redis = nodes[0].connect();
    redis.hello(protocol);
    expect(redis.clusterInfo()).toMatchObject({ cluster_state: 'ok', cluster_slots_ok: 16384, cluster_size: 3 });
    expect(redis.clusterMyid()).toBe(id);
    expect(redis.clusterMyshardid()).toMatch(/^[0-9a-f]{40}$/);
    expect(redis.clusterNodes()).toContain(`${id} 127.0.0.1:7000@17000 myself,master`);
    expect(redis.clusterSlots()[0]).toEqual({ first: 0, last: 5460, host: '127.0.0.1', port: 7000, id });
    expect(redis.clusterShards()[0]).toMatchObject({
      slots: [[0, 5460]],
      nodes: [{ id, port: 7000, health: 'online' }],
    });
    expect([redis.clusterReplicas(id), redis.clusterSlaves(id)]).toEqual([[], []]);
    redis.set('b', '1');
    expect([redis.clusterKeyslot('b'), redis.clusterCountkeysinslot(3300)]).toEqual([3300, 1]);
    expect(redis.binary.clusterGetkeysinslot(3300, 5)).toEqual([Uint8Array.of(98)]);
    expect([redis.readonly(), redis.readwrite()]).toEqual(['OK', 'OK']);
  });

  test('assign slots', () => {
    const redis = createEngine({ config: { 'cluster-enabled': true } }).connect();
    redis.clusterAddslotsrange([0, 9], [20, 29]);
    redis.clusterAddslots(10, 11);
    redis.clusterDelslots(0);
    redis.clusterDelslotsrange([21, 29]);
    expect(redis.clusterShards()[0].slots).toEqual([
      [1, 11],
      [20, 20],
    ]);
    expect([redis.clusterBumpepoch(), redis.clusterBumpepoch()]).toEqual([
      { bumped: true, epoch: 1 },
      { bumped: false, epoch: 1 },
    ]);
  });

  test('move a slot by hand', () => {
    const { nodes } = fresh();
    const [from, to] = nodes.map((node) => node.connect());
    to.clusterSetslot(3300, 'importing', nodes[0].id);
    from.clusterSetslot(3300, 'migrating', nodes[1].id);
    to.asking();
    expect(to.set('b', '1')).toBe('OK');
    to.clusterSetslot(3300, 'node', nodes[1].id);
    from.clusterSetslot(3300, 'stable');
    expect(() => from.get('b')).toThrow('MOVED');
  });
});

test('a node that refuses the login runs nothing as the default user', () => {
  const cluster = createCluster();
  const addUser = (key) => cluster.nodeFor(key).connect().aclSetuser('app', ['on', '>pw', '~*', '+@all']);
  addUser('b');
  const redis = cluster.connect();
  redis.auth('app', 'pw');
  for (let i = 0; i < 2; i++) expect(() => redis.set('a', '1')).toThrow('WRONGPASS');
  expect(cluster.connect().exists('a')).toBe(0);
  addUser('a');
  expect([redis.set('a', '1'), redis.aclWhoami()]).toEqual(['OK', 'app']);
});

describe('a key or a slot that a command does not declare', () => {
  function filled() {
    const cluster = fresh({ config: { 'set-max-listpack-entries': 0 } });
    const redis = cluster.connect();
    redis.jsonSet('{a}doc', '$', [1, 2]);
    redis.sadd('a', 'x');
    redis.set('b', 'the client ends up on this node');
    return { cluster, redis };
  }
  const ASKING = [
    (redis) => redis.jsonDebugMemory('{a}doc'),
    (redis) => redis.debugObject('a'),
    (redis) => redis.debugHtstatsKey('a'),
    (redis) => redis.debugDigestValue('a', '{a}doc'),
    (redis) => redis.call('debug', 'OBJECT', 'a'),
    (redis) => redis.clusterCountkeysinslot(keySlot('a')),
    (redis) => redis.clusterGetkeysinslot(keySlot('a'), 10),
  ];

  test.each(ASKING)('leads to its node: %s', (ask) => {
    const { cluster, redis } = filled();
    const answer = ask(cluster.nodeFor('a').connect());
    expect(ask(redis)).toEqual(answer);
    redis.get('b');
    expect(ask(redis.multi().ping()).exec()).toEqual(['PONG', answer]);
  });

  test('is found while its slot moves', () => {
    const { cluster, redis } = filled();
    const before = ASKING.map((ask) => ask(redis));
    cluster.startMove(keySlot('a'), cluster.nodes[1]).moveKey('{a}doc');
    expect([ASKING[0](redis), ASKING[2](redis)]).toEqual([before[0], before[2]]);
  });

  test("is refused together with another node's key", () => {
    const { redis } = filled();
    expect(() => redis.debugDigestValue('a', 'b')).toThrow(/^CROSSSLOT/);
    expect(() => redis.multi().del('b').debugDigestValue('a').exec()).toThrow(/^CROSSSLOT/);
    expect(() => redis.multi().debugDigestValue('a').del('b').exec()).toThrow(/^EXECABORT/);
    expect(redis.exists('b')).toBe(1);
  });

  test('is in no other command', () => {
    const undeclared = catalogueFor().commands.all.filter(
      ({ spec }) => !spec.keys && /\b(?:key|slot)\b/.test(spec.usage),
    );
    expect(undeclared.map(({ name }) => name).sort()).toEqual(
      [
        // These act on the node that they are sent to, or on none.
        ...['cluster|addslots', 'cluster|delslots', 'cluster|keyslot', 'cluster|setslot', 'hotkeys|start'],
        ...['cluster|countkeysinslot', 'cluster|getkeysinslot', 'json.debug'],
      ].sort(),
    );
  });
});
