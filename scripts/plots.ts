// Remakes docs/plots/*.svg with the built command line, and prints the tables behind them. It needs Redis 8.8
// (see docs/conformance.md) and a quiet machine. Name experiments to remake only theirs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { startRedis } from '../test/support/redis-server.js';

const RUNS: Record<string, { flags: string[]; besideRedis: boolean }> = {
  // Four million round trips would take minutes, and would time the socket rather than the table.
  growth: { flags: ['--keys', '4M'], besideRedis: false },
  chains: { flags: [], besideRedis: true },
  scan: { flags: ['--scans', '100'], besideRedis: true },
  blocking: { flags: ['--keys', '1M'], besideRedis: true },
  expiry: { flags: [], besideRedis: true },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RUNS);
const unknown = wanted.filter((name) => !Object.hasOwn(RUNS, name));
if (unknown.length > 0) {
  console.error(`No experiment is called ${unknown.join(', ')}. There are: ${Object.keys(RUNS).join(', ')}`);
  process.exit(2);
}

/** In a process of its own, so that no run shapes the code or the heap of the next. */
async function node(...words: string[]): Promise<void> {
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  const [status] = await once(spawn(process.execPath, words, { cwd, stdio: 'inherit' }), 'exit');
  if (status !== 0) process.exit(1);
}

await node('scripts/build.mjs');
console.log(`Node ${process.version}, ${cpus()[0].model}, ${availableParallelism()} cores`);
const redis = await startRedis();
for (const name of wanted) {
  const { flags, besideRedis } = RUNS[name];
  const server = besideRedis ? ['--redis', `redis://127.0.0.1:${redis.port}`] : [];
  const words = ['experiment', name, ...flags, '--seed', '1', ...server, '--plots', 'docs/plots'];
  console.log(`\n$ keyspace ${words.join(' ')}\n`);
  await node('--expose-gc', 'dist/cli.js', ...words, ...(process.stderr.isTTY ? [] : ['--no-progress']));
}
await redis.stop();
