// Runs the shell blocks of the README and docs with the built command line. Each port becomes a free one.
// Lines for redis-cli and curl run only with KEYSPACE_LIVE=1.
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../src/index.js';
import { listen, saveRdb } from '../src/node/index.js';
import { CLI } from './cli/keyspace.js';
import { folderWith } from './cli/serving.js';
import { identity } from './support/certificates.js';
import { blocksOf, PAGES } from './support/doc-blocks.js';
import { freePort, LIVE, redisBinary } from './support/redis-server.js';

const PORT = /(?<=-port |-p |127\.0\.0\.1[: ])[1-9]\d+/g;
const OTHER_PROGRAM = /^(redis-cli|curl) /m;

/** The files that the examples name. */
function exampleFolder(): string {
  const authority = identity('authority');
  const [server, client] = [identity('server', authority), identity('client', authority)];
  return folderWith({
    'counters.yaml': readFileSync('test/lab/samples/lesson-1.yaml'),
    'shop-policy.yaml': readFileSync('examples/shop-policy.yaml'),
    'ca.crt': authority.cert,
    'server.crt': server.cert,
    'server.key': server.key,
    'client.crt': client.cert,
    'client.key': client.key,
  });
}

/** Stands in for the reader's own Redis, and for its RDB file. */
async function serveData(cwd: string, port: number, key: string): Promise<void> {
  const engine = createEngine();
  onTestFinished(() => engine.close());
  engine.connect().set(key, 'x', { ex: 600 });
  saveRdb(engine, join(cwd, 'dump.rdb'));
  await listen(engine, { port });
}

async function startServer(cwd: string, command: string): Promise<void> {
  const child = spawn(`exec ${command}`, { cwd, shell: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  let output = '';
  await new Promise((done) => {
    child.stdout.on('data', (chunk) => {
      output += chunk;
      if (output.includes('://127.0.0.1:')) done(undefined);
    });
    ended.then(done);
  });
  expect(output).toContain('://127.0.0.1:');
}

async function run(cwd: string, command: string): Promise<string> {
  const running = promisify(exec)(command, { cwd });
  running.child.stdin!.end();
  return (await running).stdout;
}

async function runBlock(code: string): Promise<string> {
  const cwd = exampleFolder();
  const script = code.replaceAll('\\\n', '').replace(/ +# .*/g, '');
  const ports = new Map<string, number>();
  for (const port of script.match(PORT) ?? []) if (!ports.has(port)) ports.set(port, await freePort());
  if (script.includes('redis://')) {
    await serveData(cwd, ports.get('6379')!, script.includes('user_') ? 'user_1' : 'shop:cache:product:1');
  }

  let output = '';
  for (const line of script.trim().split('\n')) {
    // A line that could use a default port must name one, so that it never takes or reaches someone else's.
    if (line.includes('keyspace serve')) expect(line).toMatch(/ --port \d/);
    else if (/redis-cli|curl|:\/\//.test(line)) expect(line.match(PORT), line).not.toBeNull();
    const command = line
      .replace(PORT, (port) => String(ports.get(port)))
      .replace('npx keyspace', `"${process.execPath}" "${resolve(CLI[0])}"`);
    if (line.startsWith('npx keyspace serve')) await startServer(cwd, command);
    else if (line.startsWith('npx keyspace lab')) await startServer(cwd, `${command} --port 0`);
    else if (line.includes('npx keyspace')) output += await run(cwd, command);
    else if (!LIVE) expect(line).toMatch(OTHER_PROGRAM);
    else if (line.startsWith('curl ')) output += await run(cwd, `${command} --fail --noproxy '*'`);
    else output += await run(cwd, command.replace('redis-cli', `"${redisBinary('redis-cli')}" -e`));
  }
  return output;
}

for (const page of PAGES) {
  for (const { language, code, line, output } of blocksOf(page)) {
    if (language !== 'sh' || (LIVE && !OTHER_PROGRAM.test(code))) continue;
    // The README's first block installs the clone and runs these tests.
    if (code.startsWith('npm install && npm start')) continue;
    test(`${page} line ${line} runs`, async () => expect(await runBlock(code)).toContain(output));
  }
}
