// redis-benchmark's GET and SET against `keyspace serve` and against Redis, taking turns.
import { execFileSync } from 'node:child_process';
import { redisBinary } from '../test/support/redis-server.ts';
import { median, type Row, report, speedRow } from './support/compare.ts';
import { withBothServers } from './support/served.ts';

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

await withBothServers((ports) => {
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
});
