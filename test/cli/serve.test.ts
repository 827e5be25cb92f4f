import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname } from 'node:path';
import Redis from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { LIVE, redisBinary } from '../support/redis-server.js';
import { CLI, keyspace } from './keyspace.js';

test('serves on loopback with the given parameters, and stops on SIGTERM', async () => {
  const child = spawn(process.execPath, [...CLI, 'serve', '--maxclients', '7', '--port', '0', '--hz', '20']);
  onTestFinished(() => void child.kill());
  const [url] = /redis:\/\/127\.0\.0\.1:\d+/.exec(String(await once(child.stdout, 'data')));
  const redis = new Redis(url, { retryStrategy: null });
  expect(await redis.config('GET', 'maxclients')).toEqual(['maxclients', '7']);
  expect(await redis.config('GET', 'hz')).toEqual(['hz', '20']);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test.each([
  [['--port', '65536'], 'from 0 to 65535'],
  [['--port', '0', '--no-such-thing', '1'], 'no-such-thing'],
])('refuses %j in one line', (words, cause) => {
  const { stderr, status } = keyspace(['serve', ...words]);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(cause)]);
  expect(status).toBe(1);
});

test.runIf(LIVE)('redis-cli and redis-benchmark work against it', () => {
  const PATH = dirname(redisBinary('redis-cli')) + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, KEYSPACE_CLI: `node ${CLI.join(' ')}`, REQUESTS: '1000' };
  const { stdout, stderr, status } = spawnSync('examples/06-redis-tools.sh', { env, encoding: 'utf8' });
  expect([stderr, status]).toEqual(['', 0]);
  expect(stdout).toContain('errors: 0, replies: 3002');
  expect(stdout.match(/^user:99\d?$/gm)).toHaveLength(11);
  expect(stdout).toMatch(/Biggest +hash found "profile" has 1000 fields/);
  expect(stdout).toMatch(/Biggest +list found "queue" has \d+ bytes/);
  for (const name of ['PING_INLINE', 'SET', 'SPOP', 'ZPOPMIN', 'LRANGE_600', 'MSET', 'XADD']) {
    expect(stdout).toMatch(new RegExp(`^"${name}[^"]*","[1-9]`, 'm'));
  }
});
