// What a test suite pays: making an engine, importing the package, and a round trip through a real client.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import RealRedis from 'ioredis';
import MockRedis from 'ioredis-mock';
import { createEngine } from '../dist/index.js';
import { Redis } from '../dist/ioredis.js';
import { startRedis } from '../test/support/redis-server.js';
import { compare, median, type Row, report, speedRow } from './support/compare.js';

const IMPORT_ROUNDS = 11;
const GETS = 2000;

async function newInstance(): Promise<Row> {
  let port = 0;
  const times = await compare({
    ours: { operations: 1, run: () => createEngine().connect() },
    // A port of its own gives each instance its own data, as a new engine has.
    mock: { operations: 1, run: () => new MockRedis({ port: ++port }).disconnect() },
  });
  return speedRow('New engine and client', times.ours, 'ioredis-mock', times.mock, 10);
}

function timeImport(specifier: string): number {
  const program = `const start = performance.now(); await import('${specifier}'); console.log(performance.now() - start)`;
  const cwd = fileURLToPath(new URL('.', import.meta.url));
  return 1e6 * Number(execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd }));
}

function firstImport(): Row {
  const rounds = Array.from({ length: IMPORT_ROUNDS }, () => ['../dist/index.js', 'ioredis-mock'].map(timeImport));
  const [ours, mock] = [0, 1].map((column) => median(rounds.map((round) => round[column])));
  return speedRow('Import in a new process', ours, 'ioredis-mock', mock, 1);
}

async function awaitedGet(): Promise<Row> {
  const server = await startRedis();
  const clients = [new Redis(), new RealRedis(server.port, '127.0.0.1')];
  try {
    await Promise.all(clients.map((client) => client.set('key', 'value')));
    const [ours, real] = clients.map((client) => ({
      operations: GETS,
      async run() {
        for (let i = 0; i < GETS; i++) await client.get('key');
      },
    }));
    const times = await compare({ ours, real }, { msPerTurn: 200 });
    return speedRow('Awaited GET through ioredis', times.ours, 'Redis over loopback', times.real, 3);
  } finally {
    for (const client of clients) client.disconnect();
    await server.stop();
  }
}

report([await newInstance(), firstImport(), await awaitedGet()]);
