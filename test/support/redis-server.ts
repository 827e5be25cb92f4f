import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Whether this run was asked to use a real Redis. */
export const LIVE = process.env.KEYSPACE_LIVE === '1';

const LOCAL_BIN = fileURLToPath(new URL('../../.redis/bin', import.meta.url));
const START_ATTEMPTS = 5;

export interface RedisServer {
  readonly port: number;
  /** The server's working directory, removed by `stop`. */
  readonly dir: string;
  stop(): Promise<void>;
}

/** The path of `redis-server`, `redis-cli` or `redis-benchmark`: in $REDIS_BIN_DIR, else .redis/bin, else on PATH. */
export function redisBinary(name: string): string {
  const dir = process.env.REDIS_BIN_DIR || (existsSync(LOCAL_BIN) ? LOCAL_BIN : '');
  return join(dir, name);
}

let versionChecked = false;

function checkVersion(binary: string): void {
  if (versionChecked) return;
  const advice = 'Set REDIS_BIN_DIR to the folder that holds redis-server 8.8.';
  let version: string;
  try {
    version = execFileSync(binary, ['--version'], { encoding: 'utf8' });
  } catch (cause) {
    throw new Error(`Cannot run ${binary}. ${advice}`, { cause });
  }
  if (!version.includes(' v=8.8.')) throw new Error(`${binary} is "${version.trim()}". ${advice}`);
  versionChecked = true;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Starts an empty Redis 8.8 on a free loopback port. `extraArguments` are as on its command line. */
export async function startRedis(extraArguments: readonly string[] = []): Promise<RedisServer> {
  const binary = redisBinary('redis-server');
  checkVersion(binary);
  return startAnyRedis(binary, extraArguments);
}

/** Like `startRedis`, with the given `redis-server` of any release. */
export async function startAnyRedis(binary: string, extraArguments: readonly string[] = []): Promise<RedisServer> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await launch(binary, await freePort(), extraArguments);
    } catch (error) {
      // Another process can take the port between our probe and the server's bind.
      if (attempt === START_ATTEMPTS || !String(error).includes('Address already in use')) throw error;
    }
  }
}

function launch(binary: string, port: number, extraArguments: readonly string[]): Promise<RedisServer> {
  const dir = mkdtempSync(join(tmpdir(), 'keyspace-redis-'));
  const settings = { port: String(port), bind: '127.0.0.1', dir, save: '', 'enable-debug-command': 'yes' };
  const child = spawn(binary, [...configArguments(settings), ...extraArguments], { stdio: ['ignore', 'pipe', 'pipe'] });
  const cleanUp = (): void => {
    child.kill('SIGKILL');
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  };
  process.once('exit', cleanUp);
  const closed = once(child, 'close').finally(() => process.off('exit', cleanUp));
  const stop = async (): Promise<void> => {
    cleanUp();
    await closed;
  };
  return new Promise((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer): void => {
      log = (log + chunk).slice(-4096);
      if (log.includes('Ready to accept connections')) resolve({ port, dir, stop });
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    closed.then(() => {
      cleanUp();
      reject(new Error(`redis-server did not start:\n${log}`));
    }, reject);
  });
}

/** Settings as command-line arguments for `startRedis`. */
export function configArguments(config: Readonly<Record<string, string | number>>): string[] {
  return Object.entries(config).flatMap(([name, value]) => [`--${name}`, String(value)]);
}
