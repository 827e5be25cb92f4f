import fc from 'fast-check';
import ioredis from 'ioredis';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createCluster, createEngine, keySlot } from '../../src/index.js';
import { audit, deleteByPattern, escapePattern, scanKeys, scanPages } from '../../src/maintenance/index.js';
import { listen } from '../../src/node/index.js';
import { Cluster, Redis } from '../../src/node/ioredis.js';
import { createClient } from '../../src/node/node-redis.js';
import { addFault } from '../../src/testing/index.js';
import { collect, names } from './setups.js';

function filled(server, keys) {
  const redis = server.connect();
  for (const key of keys) redis.set(key, 'x');
  return server;
}

afterEach(() => vi.useRealTimers());

describe('one engine', () => {
  const keys = names('k:', 200);

  test('unique drops the duplicates of a table that shrinks', async () => {
    const scanWhileShrinking = async (seed, unique) => {
      const engine = filled(createEngine({ seed, clock: 'manual' }), [...names('k:', 30), ...names('gone:', 2000)]);
      const found = [];
      let pages = 0;
      for await (const page of scanPages(engine, { match: 'k:*', count: 10, unique })) {
        found.push(...page.keys);
        if (++pages !== 50) continue;
        await deleteByPattern(engine, 'gone:*');
        engine.clock.advance(5000);
      }
      return found.sort();
    };
    let duplicates = 0;
    for (let seed = 1; seed <= 30; seed++) {
      duplicates += (await scanWhileShrinking(seed, false)).length - 30;
      expect(await scanWhileShrinking(seed, true)).toEqual(names('k:', 30));
    }
    expect(duplicates).toBeGreaterThan(0);
  });

  test("another server's cursor starts the scan again", async () => {
    const [first, second] = [1, 2].map((seed) => filled(createEngine({ seed }), keys));
    const { cursor } = (await collect(scanPages(first, { count: 20 })))[4];
    expect((await collect(scanKeys(second, { cursor }))).sort()).toEqual(keys);
  });

  test("nor does another database's cursor skip keys", async () => {
    const redis = filled(createEngine({ seed: 1 }), keys).connect();
    const { cursor } = (await collect(scanPages(redis, { count: 20 })))[4];
    redis.swapdb(0, 1);
    redis.select(1);
    expect((await collect(scanKeys(redis, { cursor }))).sort()).toEqual(keys);
  });

  test('a user who may not run INFO resumes on the same server, and starts again on another', async () => {
    const [first, second] = [1, 2].map((seed) => filled(createEngine({ seed }), keys).connect());
    for (const redis of [first, second]) redis.call('ACL', 'SETUSER', 'default', '-info');
    const pages = await collect(scanPages(first, { count: 20 }));
    const { cursor } = pages[4];
    expect(await collect(scanKeys(first, { cursor }))).toEqual(pages.slice(5).flatMap(({ keys }) => keys));
    expect((await collect(scanKeys(second, { cursor }))).sort()).toEqual(keys);
  });

  test('a server that restarts behind a client is scanned again', async () => {
    const [first, second] = [1, 2].map((seed) => filled(createEngine({ seed }), keys));
    let listener = await listen(first);
    const client = new ioredis.Redis(listener.url).on('error', () => {});
    const found = [];
    for await (const key of scanKeys(client, { count: 20, unique: true })) {
      if (found.push(key) !== 100) continue;
      await listener.close();
      listener = await listen(second, { port: listener.port });
    }
    client.disconnect();
    await listener.close();
    expect(found.sort()).toEqual(keys);
  });

  test.each([
    { effect: 'drop' },
    { effect: 'lose-reply' },
    { effect: 'error', error: 'LOADING' },
    { effect: 'error', error: 'BUSY' },
  ])('goes on from its cursor after %o', async (rule) => {
    const engine = filled(createEngine({ seed: 1 }), keys);
    const client = await createClient({ engine })
      .on('error', () => {})
      .connect();
    for (const target of [engine, client]) {
      addFault(engine, { ...rule, command: 'scan', after: 3, times: 1 });
      expect((await collect(scanKeys(target, { count: 20 }))).sort()).toEqual(keys);
    }
    client.destroy();
  });

  test('gives up after its retries, and at once on an error that will not pass', async () => {
    const engine = createEngine();
    addFault(engine, { effect: 'error', error: 'LOADING', command: 'scan', times: 2 });
    await expect(collect(scanKeys(engine, { retries: 1 }))).rejects.toMatchObject({ code: 'LOADING' });
    addFault(engine, { effect: 'error', error: 'ERR boom', command: 'scan', times: 1 });
    await expect(collect(scanKeys(engine))).rejects.toThrow('ERR boom');
  });

  test("rejects with its signal's reason", async () => {
    const signal = AbortSignal.abort(new Error('enough'));
    await expect(collect(scanKeys(createEngine(), { signal }))).rejects.toThrow('enough');
    await expect(audit(createEngine(), { signal })).rejects.toThrow('enough');
  });

  test("scans a client's own database", async () => {
    const redis = filled(createEngine(), ['zero']).connect();
    redis.select(3);
    redis.set('three', 'x');
    expect(await collect(scanKeys(redis))).toEqual(['three']);
  });

  test('keeps the database and the user that a typed client had at the call, and leaves no client behind', async () => {
    const redis = createEngine().connect();
    for (const key of keys) redis.set(key, 'x');
    redis.call('ACL', 'SETUSER', 'confined', 'on', 'nopass', '~k:1*', '+@all');
    redis.call('AUTH', 'confined', 'x');
    const [scan, abandoned] = [scanKeys(redis, { count: 20 }), scanPages(redis, { count: 20 })];
    const deletion = deleteByPattern(redis, 'k:2*');
    redis.call('AUTH', 'default', 'x');
    redis.select(1);
    redis.call('MULTI');
    await expect(deletion).rejects.toMatchObject({ code: 'NOPERM' });
    expect((await collect(scan)).sort()).toEqual(keys);
    await abandoned.next();
    expect(redis.call('EXEC')).toEqual([]);
    expect(redis.call('CLIENT', 'LIST').match(/^id=/gm)).toHaveLength(1);
    redis.call('ACL', 'DELUSER', 'confined');
    await expect(abandoned.next()).rejects.toThrow('user has been deleted');
  });

  test('an escaped pattern matches only its own text', async () => {
    const name = fc.string({ unit: fc.constantFrom(...'a*?[]\\^-'), minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(fc.uniqueArray(name, { minLength: 1 }), async (all) => {
      const found = await collect(scanKeys(filled(createEngine(), all), { match: escapePattern(all[0]) }));
      expect(found).toEqual([all[0]]);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe('a cluster that changes', () => {
  const moving = names('{m}:', 60);
  const all = [...moving, ...names('k:', 150)].sort();
  const slot = keySlot('m');

  /** Calls `check` for each way round that a slot can move, since the order of the masters is not the test's to know. */
  async function eachMove(check) {
    for (const from of [0, 1, 2]) {
      for (const step of [1, 2]) {
        const cluster = filled(createCluster({ seed: 1 }), all);
        if (cluster.ownerOf(slot) !== cluster.nodes[from]) cluster.moveSlot(slot, cluster.nodes[from]);
        await check(cluster, cluster.nodes[(from + step) % 3]);
      }
    }
  }

  async function scanWith(cluster, change) {
    const found = [];
    let pages = 0;
    for await (const page of scanPages(cluster, { count: 10, unique: true })) {
      found.push(...page.keys);
      if (++pages === 8) change();
    }
    return found.sort();
  }

  function moveKeys(move) {
    for (const key of moving) move.moveKey(key);
  }

  test('no key is missed when a slot changes hands', () =>
    eachMove(async (cluster, to) => expect(await scanWith(cluster, () => cluster.moveSlot(slot, to))).toEqual(all)));

  test('nor when a move starts and is left unfinished', () =>
    eachMove(async (cluster, to) => {
      expect(await scanWith(cluster, () => moveKeys(cluster.startMove(slot, to)))).toEqual(all);
    }));

  test('nor when keys cross in a move that outlasts the scan', () =>
    eachMove(async (cluster, to) => {
      const move = cluster.startMove(slot, to);
      expect(await scanWith(cluster, () => moveKeys(move))).toEqual(all);
    }));

  test('a half-moved slot is audited and deleted whole', () =>
    eachMove(async (cluster, to) => {
      const move = cluster.startMove(slot, to);
      for (const key of moving.slice(30)) move.moveKey(key);
      const client = new Cluster([], { engine: cluster });
      for (const target of [cluster, client]) expect(await audit(target)).toMatchObject({ keys: 210, vanished: 0 });
      expect(await deleteByPattern(client, '{m}:*')).toMatchObject({ deleted: 60 });
      client.disconnect();
    }));

  /** Counts the SCANs that the cluster has answered. */
  const scansOn = ({ nodes }) =>
    nodes.reduce((sum, { engine }) => {
      const stats = engine.connect().call('INFO', 'commandstats');
      return sum + Number(/cmdstat_scan:calls=(\d+)/.exec(stats)?.[1] ?? 0);
    }, 0);

  test('slots that never stop moving are read again, and nothing else is', async () => {
    const keys = names('k:', 1500);
    const cluster = filled(createCluster({ seed: 1 }), keys);
    const quiet = (await collect(scanPages(cluster, { count: 5 }))).length;
    const found = [];
    let pages = 0;
    for await (const page of scanPages(cluster, { count: 5 })) {
      found.push(...page.keys);
      if (++pages % 20 !== 0) continue;
      const slot = keySlot(keys[pages]);
      cluster.moveSlot(slot, cluster.nodes[(cluster.nodes.indexOf(cluster.ownerOf(slot)) + 1) % 3]);
    }
    expect([...new Set(found)].sort()).toEqual(keys);
    expect(found.length - keys.length).toBeLessThan(pages / 10);
    expect(scansOn(cluster) - quiet).toBeLessThan(1.05 * quiet);
  });

  test('a half-moved slot is waited for while its source keeps taking other slots', async () => {
    const cluster = filled(createCluster({ seed: 1 }), moving);
    const source = cluster.ownerOf(slot);
    const [other, third] = cluster.nodes.filter((node) => node !== source);
    const move = cluster.startMove(slot, other);
    move.moveKey(moving[0]);
    const arrivals = [...Array(16_384).keys()].filter((each) => cluster.ownerOf(each) === other).slice(0, 7);
    vi.useFakeTimers({ toFake: ['setTimeout'] }).setTimerTickMode('nextTimerAsync');
    const found = new Set();
    for await (const { keys } of scanPages(cluster, { count: 1000 })) {
      for (const key of keys) found.add(key);
      if (!keys.includes(moving[1]) || arrivals.length === 0) continue;
      // The source takes an epoch above the third node's, which makes its move look like a new one.
      const arrival = arrivals.pop();
      for (const node of [third, source]) cluster.moveSlot(arrival, node);
    }
    expect([[...found].sort(), arrivals]).toEqual([moving.toSorted(), []]);
  });

  test('a slot that is too big to list, and that never stays still, ends the scan with an error', async () => {
    const cluster = filled(createCluster({ seed: 1 }), moving);
    addFault(cluster, { effect: 'error', error: 'NOPERM no', command: 'cluster getkeysinslot' });
    const scan = async () => {
      for await (const { keys } of scanPages(cluster, { count: 10 })) {
        if (keys.length > 0) cluster.moveSlot(slot, cluster.nodes[cluster.ownerOf(slot) === cluster.nodes[0] ? 1 : 0]);
      }
    };
    vi.useFakeTimers({ toFake: ['setTimeout'] }).setTimerTickMode('nextTimerAsync');
    await expect(scan()).rejects.toThrow('keys may be missed');
  });

  test('no order of moves, half moves and resumed cursors loses a key', async () => {
    const tags = ['a', 'b', 'c', 'd'];
    const keys = tags.flatMap((tag) => names(`{${tag}}:`, 12)).sort();
    const change = fc.record({ tag: fc.constantFrom(...tags), step: fc.nat(1), keys: fc.nat(14) });
    const changes = fc.array(fc.array(change, { maxLength: 3 }), { maxLength: 25, size: 'max' });
    const tool = fc.constantFrom('scan', 'resume', 'delete');
    vi.useFakeTimers({ toFake: ['setTimeout'] }).setTimerTickMode('nextTimerAsync');
    const property = fc.asyncProperty(changes, tool, fc.boolean(), async (changes, tool, mayList) => {
      const cluster = filled(createCluster({ seed: 1, clock: 'manual' }), keys);
      if (!mayList) addFault(cluster, { effect: 'error', error: 'NOPERM no', command: 'cluster getkeysinslot' });
      const moves = new Map();
      const pending = [...changes];
      const reshard = () => {
        for (const { tag, step, keys } of pending.shift() ?? []) {
          const from = cluster.nodes.indexOf(cluster.nodeFor(tag));
          if (!moves.has(tag)) moves.set(tag, cluster.startMove(keySlot(tag), cluster.nodes[(from + 1 + step) % 3]));
          const move = moves.get(tag);
          for (const key of move.remainingKeys().slice(0, keys)) move.moveKey(key);
          if (keys > 9 && moves.delete(tag)) move.finish();
        }
      };
      const found = new Set();
      const run = async (cursor = '0') => {
        if (tool === 'delete') return deleteByPattern(cluster, '*', { count: 4, batchSize: 2, onProgress: reshard });
        for await (const page of scanPages(cluster, { count: 4, cursor })) {
          for (const key of page.keys) found.add(key);
          reshard();
          if (tool === 'resume' && page.cursor !== '0') return run(page.cursor);
        }
      };
      reshard();
      const error = await run().then(
        () => undefined,
        (error) => error,
      );
      // Only slots that keep moving, and that cannot be listed, may be too much for it.
      if (error) expect([mayList, error.message]).toEqual([false, expect.stringContaining('keys may be missed')]);
      else if (tool !== 'delete') expect([...found].sort()).toEqual(keys);
      else expect(cluster.nodes.map(({ engine }) => engine.connect().dbsize())).toEqual([0, 0, 0]);
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 20) });
  });

  test('a master that is down is waited for, and never skipped', async () => {
    const cluster = filled(createCluster({ seed: 1 }), all);
    cluster.nodes[1].stop();
    await expect(collect(scanKeys(cluster, { retries: 0 }))).rejects.toThrow(/down|stopped|ECONNREFUSED/);
    setTimeout(() => cluster.nodes[1].start(), 10);
    expect((await collect(scanKeys(cluster))).sort()).toEqual(all);
  });
});

// Each was stored by version 0.1.0, with this many of the keys still to come.
test.each([
  [createEngine, '1-50567d03-0-65', 98],
  [createCluster, '1-95b7fb0f-0-63635', 160],
  [createCluster, '1-95b7fb0f-1-0', 132],
  [createCluster, '1-95b7fb0f-2-34804', 42],
])('a cursor of version 1 resumes: %o %s', async (create, cursor, left) => {
  const keys = Array.from({ length: 200 }, (_, i) => `k:${i}`);
  const made = (seed) => filled(create({ seed, clock: 'manual', now: 1_700_000_000_000 }), keys);
  const all = await collect(scanKeys(made(1), { count: 20 }));
  expect(await collect(scanKeys(made(1), { cursor, count: 20 }))).toEqual(all.slice(-left));
  expect(await collect(scanKeys(made(2), { cursor }))).toHaveLength(200);
});

test('a cursor of version 1 from a user who may not run INFO starts again, since it cannot show a restart', async () => {
  const keys = names('k:', 200);
  const redis = filled(createEngine({ seed: 2 }), keys).connect();
  redis.call('ACL', 'SETUSER', 'default', '-info');
  expect((await collect(scanKeys(redis, { cursor: '1-afd81750-0-1' }))).sort()).toEqual(keys);
});

describe('refusals', () => {
  const scan = (target, options) => collect(scanKeys(target, options));

  test.each([
    [{ cursor: '17' }, 'the cursor of a page'],
    [{ cursor: '2.0.0.0.16384.ab.cd.17.5461o_109' }, 'the cursor of a page'],
    [{ type: 'hsah' }, 'a name that TYPE gives'],
    [{ count: 0 }, 'count must be a whole number, 1 or more'],
    [{ pattern: 'a*' }, 'pattern'],
  ])('the options %o', (options, cause) => expect(scan(createEngine(), options)).rejects.toThrow(cause));

  test.each([undefined, 'redis://localhost', {}])('the target %o', (target) =>
    expect(scan(target)).rejects.toThrow('Expected an engine'),
  );

  test('a part of a cluster', async () => {
    const cluster = createCluster();
    await expect(scan(cluster.nodes[0].engine)).rejects.toThrow('one node of a cluster');
    await expect(scan(cluster.connect())).rejects.toThrow('Pass the cluster itself');
  });

  test('a cluster that will not show its moving slots', async () => {
    const cluster = createCluster();
    addFault(cluster, { effect: 'error', error: 'NOPERM no', command: 'cluster nodes' });
    await expect(scan(cluster)).rejects.toThrow('only CLUSTER NODES shows');
  });

  test('a client with a key prefix, in a transaction, or not connected', async () => {
    const engine = createEngine();
    const prefixed = new Redis({ engine, keyPrefix: 'app:' });
    await expect(scan(prefixed)).rejects.toThrow('keyPrefix');
    prefixed.disconnect();
    await expect(scan(createClient({ engine }))).rejects.toThrow('not connected');
    const redis = engine.connect();
    redis.call('MULTI');
    await expect(scan(redis)).rejects.toThrow('inside MULTI');
  });
});
