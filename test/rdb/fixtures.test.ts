import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { loadRdb, saveRdb } from '../../src/node/index.js';
import { LIVE, startRedis } from '../support/redis-server.js';
import { dataset } from './dataset.js';
import { callsTo, FIXTURES, onRedis, survey, surveyOnRedis } from './survey.js';
import { temporaryFolder } from './temporary-folder.js';

const files = readdirSync(FIXTURES).filter((name) => name.endsWith('.rdb'));

function loaded(name) {
  const engine = createEngine({ seed: 1, clock: 'manual' });
  return { engine, summary: loadRdb(engine, join(FIXTURES, name), { setClock: true }) };
}

test('there is a file in each format from Redis 7.0 to 8.8', () => {
  const versions = files.filter((name) => name.startsWith('redis')).map((name) => loaded(name).summary.formatVersion);
  expect(versions).toEqual([10, 11, 12, 13, 14]);
});

describe.each(files)('%s', (name) => {
  const expected = JSON.parse(readFileSync(join(FIXTURES, name.replace(/rdb$/, 'json')), 'utf8'));

  test('loads as it does into Redis 8.8, and survives DEBUG RELOAD', async () => {
    const { engine, summary } = loaded(name);
    expect(summary).toMatchObject({ keys: Object.keys(expected).length - 1, expiredKeys: 0, libraries: 1 });
    expect(await survey(callsTo(engine))).toEqual(expected);
    engine.connect().debugReload();
    expect(await survey(callsTo(engine))).toEqual(expected);
    expect(engine.connect().fcall('total')).toBe(42);
  });

  test.runIf(LIVE)('saved again, it loads into Redis 8.8', async () => {
    const dir = temporaryFolder();
    saveRdb(loaded(name).engine, join(dir, name));
    expect(await surveyOnRedis(join(dir, name))).toEqual(expected);
  });
});

/** Copies every key and library. */
async function restoreAll(from, to) {
  for (const key of await from('KEYS', '*')) await to('RESTORE', key, 0, await from('DUMP', key), 'REPLACE');
  await to('FUNCTION', 'RESTORE', await from('FUNCTION', 'DUMP'), 'FLUSH');
}

test.runIf(LIVE).each(['engine', 'Redis'])('dumps from the %s restore alike on both', (source) =>
  onRedis(startRedis(['--sanitize-dump-payload', 'yes']), async (redis) => {
    const engine = callsTo(createEngine());
    const [from, to] = source === 'engine' ? [engine, redis] : [redis, engine];
    for (const argv of dataset()) await from(...argv);
    await restoreAll(from, to);
    await restoreAll(from, from);
    expect(await survey(engine)).toEqual(await survey(redis));
  }),
);
