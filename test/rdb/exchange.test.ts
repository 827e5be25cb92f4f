// Whatever data random commands leave, its file must load, and mean the same here and on Redis.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { loadRdb, saveRdb } from '../../src/node/index.js';
import { loadGrammars, sequences } from '../fuzz/sequences.js';
import { EngineConnection } from '../support/engine-target.js';
import { LIVE, startRedis } from '../support/redis-server.js';
import { encodeCommand } from '../support/resp.js';
import { callsTo, DATABASES, onRedis, survey } from './survey.js';

const FAMILIES = ['strings', 'lists', 'sets', 'sorted-sets', 'hashes', 'streams'];
const RUNS = { seed: Number(process.env.KEYSPACE_SEED ?? 1), numRuns: Number(process.env.KEYSPACE_RUNS ?? 25) };
/** The year 2090: every deadline that has not passed on the engine is far off for Redis too. */
const NOW = 3_786_912_000_000;
const BASE_CONFIG = { 'proto-max-bulk-len': 1_048_576, 'stream-idmp-duration': 86_400 };

const grammars = await loadGrammars();
const sequencesOf = (family) => sequences([grammars.get(family)], [...grammars.values()]);

function played({ config, groups }) {
  const engine = createEngine({ seed: 1, clock: 'manual', now: NOW, config: { ...BASE_CONFIG, ...config } });
  for (const { argv } of groups.flat()) {
    // A connection each, so that none stays blocked or inside MULTI.
    const connection = new EngineConnection(engine);
    connection.send(encodeCommand(argv));
    connection.close();
  }
  return engine;
}

test.each(FAMILIES)('random %s survive a reload', (family) => {
  const property = fc.property(sequencesOf(family), (sequence) => {
    const redis = played(sequence).connect();
    // A reload drops dead keys, and so does a scan.
    for (let db = 0; db < DATABASES; db++) {
      redis.select(db);
      redis.scan('0', { count: 10_000 });
    }
    const before = redis.debugDigest();
    redis.debugReload();
    expect(redis.debugDigest()).toBe(before);
  });
  fc.assert(property, { ...RUNS, unbiased: true });
});

test.runIf(LIVE).each(FAMILIES)('random %s pass to Redis in a file, and back', (family) =>
  onRedis(startRedis(['--sanitize-dump-payload', 'yes']), async (redis, { dir }) => {
    const path = join(dir, 'dump.rdb');
    const loaded = () => {
      const engine = createEngine({ clock: 'manual' });
      loadRdb(engine, path);
      return survey(callsTo(engine));
    };
    const property = fc.asyncProperty(sequencesOf(family), async (sequence) => {
      saveRdb(played(sequence), path);
      for (const _writer of ['engine', 'Redis']) {
        await redis('DEBUG', 'RELOAD', 'NOSAVE');
        expect(await loaded()).toEqual(await survey(redis));
        await redis('SAVE');
      }
    });
    await fc.assert(property, { ...RUNS, unbiased: true });
  }),
);
