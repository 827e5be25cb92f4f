import fc from 'fast-check';
import ioredis from 'ioredis';
import { describe, expect, test } from 'vitest';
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

  test('slots that never stop moving end the scan with an error', async () => {
    const cluster = createCluster({ seed: 1 });
    const scan = async (next = 0) => {
      for await (const _ of scanPages(cluster)) cluster.moveSlot(next++, cluster.nodes[2]);
    };
    await expect(scan()).rejects.toThrow('keys may be missed');
  });

  test('a master that is down is waited for, and never skipped', async () => {
    const cluster = filled(createCluster({ seed: 1 }), all);
    cluster.nodes[1].stop();
    await expect(collect(scanKeys(cluster, { retries: 0 }))).rejects.toThrow(/down|stopped|ECONNREFUSED/);
    setTimeout(() => cluster.nodes[1].start(), 10);
    expect((await collect(scanKeys(cluster))).sort()).toEqual(all);
  });
});

describe('refusals', () => {
  const scan = (target, options) => collect(scanKeys(target, options));

  test.each([
    [{ cursor: '17' }, 'the cursor of a page'],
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
