// redis-benchmark's GET and SET against `keyspace serve` and against Redis, taking turns.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { redisBinary, startRedis } from '../test/support/redis-server.js';
import { median, type Row, report, speedRow } from './support/compare.js';

const ROUNDS = 5;
const SETTINGS = [
  { pipeline: 1, requests: 40_000, target: 0.8 },
  { pipeline: 16, requests: 300_000, target: 0.5 },
];

function nanosecondsPerRequest(port: number, command: string, pipeline: number, requests: number): number {
  const flags = ['-p', port, '-t', command, '-P', pipeline, '-n', requests, '--csv'].map(String);
  const csv = execFileSync(redisBinary('redis-benchmark'), flags, { encoding: 'utf8' });
  return 1e9 / Number(/^"\w+","([\d.]+)"/m.exec(csv)![1]);
}

const redis = await startRedis();
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const engine = spawn(process.execPath, [cli, 'serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
try {
  const ports = [Number(/:(\d+) /.exec(String(await once(engine.stdout, 'data')))![1]), redis.port];
  const rows: Row[] = [];
  for (const { pipeline, requests, target } of SETTINGS) {
    for (const command of ['SET', 'GET']) {
      const rounds = Array.from({ length: ROUNDS }, () =>
        ports.map((port) => nanosecondsPerRequest(port, command, pipeline, requests)),
      );
      const [ours, theirs] = [0, 1].map((column) => median(rounds.map((round) => round[column])));
      rows.push(speedRow(`redis-benchmark ${command} -P ${pipeline}`, ours, 'Redis', theirs, target));
    }
  }
  report(rows);
} finally {
  engine.kill();
  await redis.stop();
}
