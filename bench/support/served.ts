import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { startRedis } from '../../test/support/redis-server.ts';

/** Runs `work` with the ports of `keyspace serve` and of Redis, each in a process of its own. */
export async function withBothServers(work: (ports: [ours: number, theirs: number]) => unknown): Promise<void> {
  const redis = await startRedis();
  const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
  const engine = spawn(process.execPath, [cli, 'serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    await work([Number(/:(\d+) /.exec(String(await once(engine.stdout, 'data')))![1]), redis.port]);
  } finally {
    engine.kill();
    await redis.stop();
  }
}
