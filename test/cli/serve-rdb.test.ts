import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Redis from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { FIXTURES } from '../rdb/survey.js';
import { temporaryFolder } from '../rdb/temporary-folder.js';
import { CLI, keyspace } from './keyspace.js';

/** Starts a server, runs `work` with a client and the server's first line, and stops it. */
async function serving(words, work) {
  const child = spawn(process.execPath, [...CLI, 'serve', '--port', '0', ...words]);
  onTestFinished(() => void child.kill());
  const lines = [];
  for await (const line of createInterface(child.stdout)) if (lines.push(line) && line.startsWith('Ready')) break;
  const redis = new Redis(/redis:\S+/.exec(lines.at(-1))[0], { retryStrategy: null });
  await work(redis, lines[0]);
  redis.disconnect();
  child.kill('SIGTERM');
  await once(child, 'exit');
}

test('what was saved is there after a restart, and nothing else', async () => {
  const dir = temporaryFolder();
  const words = ['--dir', dir, '--dbfilename', 'my shop.rdb'];
  await serving(words, async (redis, line) => {
    expect(line).toBe(`Starting empty; SAVE will create ${join(dir, 'my shop.rdb')}`);
    await redis.set('saved', 42);
    await redis.restore('copy', 0, await redis.dumpBuffer('saved'));
    await redis.save();
    await redis.set('unsaved', 'v');
  });
  await serving(words, async (redis, line) => {
    expect(line).toContain('(keys: 2, already expired: 0)');
    expect(await redis.mget('saved', 'copy', 'unsaved')).toEqual(['42', '42', null]);
    expect(await redis.info('persistence')).toContain('rdb_last_load_keys_loaded:2');
  });
});

test('with neither option, SAVE is refused', () =>
  serving([], (redis) => expect(redis.save()).rejects.toThrow('no RDB file is named')));

test.each([
  [(dir) => ['--dir', dir], 'dump.rdb: the data ends too soon'],
  [(dir) => ['--dir', join(dir, 'missing')], 'is not a folder'],
  [(dir) => ['--dbfilename', join(dir, 'dump.rdb')], 'give its folder as --dir'],
  [(dir) => ['--dir', dir, '--cluster', '3'], 'cannot be used with --cluster'],
])('refuses to start, and leaves the file: %#', (wordsFor, cause) => {
  const dir = temporaryFolder();
  const cut = readFileSync(join(FIXTURES, 'redis-7.2.rdb')).subarray(0, 5000);
  writeFileSync(join(dir, 'dump.rdb'), cut);
  const { stderr, status } = keyspace(['serve', '--port', '0', ...wordsFor(dir)]);
  expect([status, ...stderr.trimEnd().split('\n')]).toEqual([1, expect.stringContaining(cause)]);
  expect(readFileSync(join(dir, 'dump.rdb'))).toEqual(cut);
});
