// Installs the package as a user would, in temporary folders, and runs it: from `npm pack`, and from the git HEAD.
// It packs dist/ as it stands, so build first. Give names to run only some checks: node scripts/check-package.mjs jest git
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { copyProject, emptyProject, install, root, run, tarball } from './package-checks/projects.mjs';
import { checkNest, checkSwitch } from './package-checks/switch.mjs';

/** ESM, CommonJS and the command line, with neither client installed. */
async function checkBareInstall(folder) {
  assert(!existsSync(join(folder, 'node_modules/ioredis')), 'the clients must be optional');
  const program = `
    const engine = createEngine();
    listen(engine).then((listener) => listener.close()).then(() => console.log(sharedEngine().connect().set('k', 'v')));`;
  const imports = {
    module:
      "import { createEngine } from 'keyspace-engine'; import { listen, sharedEngine } from 'keyspace-engine/node';",
    commonjs:
      "const { createEngine } = require('keyspace-engine'), { listen, sharedEngine } = require('keyspace-engine/node');",
  };
  for (const [type, header] of Object.entries(imports)) {
    assert.equal((await run(folder, ['node', `--input-type=${type}`], { input: header + program })).stdout, 'OK\n');
  }
  assert.equal(
    (await run(folder, ['npx', '--no', 'keyspace', 'repl'], { input: 'SET k v\nGET k\n' })).stdout,
    'OK\n"v"\n',
  );
  for (const type of Object.keys(imports)) {
    await run(folder, ['npm', 'pkg', 'set', `type=${type}`]);
    const exercise = ['npx', '--no', 'keyspace', 'exercise', 'slot', `${type}.mjs`];
    await run(folder, exercise);
    assert.match((await run(folder, exercise, { status: 1 })).stdout, /Wrong: The slot of "a" is 15495/);
  }
}

/** Runs an example project's tests with each major version of the two clients. */
async function checkExample(name, ...flags) {
  const folder = copyProject(`examples/${name}`);
  for (const major of [5, 6]) {
    await install(folder, `keyspace-engine@file:${tarball}`, `ioredis@${major}`, `redis@${major}`);
    const { stdout, stderr } = await run(folder, ['npm', 'test', '--', ...flags]);
    assert.doesNotMatch(stdout + stderr, /open handle|did not exit|Unhandled error/);
  }
  await checkViolationFails(folder, name);
  return folder;
}

/** A production check must fail the very test with each runner, and the run even if the last test hides the error. */
async function checkViolationFails(folder, runner) {
  const load = (names, from) =>
    runner === 'jest' ? `const { ${names} } = require('${from}');` : `import { ${names} } from '${from}';`;
  const file = 'violation.test.js';
  const testFailed = /(?:×|●|✖|not ok \d+ -) lists keys/;
  const outputOfCall = {
    "engine.connect().keys('*')": testFailed,
    "new Redis({ engine }).keys('*')": testFailed,
    "new Redis({ engine }).keys('*').catch(() => {})": runner === 'vitest' ? /Unhandled Rejection/ : testFailed,
  };
  for (const [call, expected] of Object.entries(outputOfCall)) {
    const program = `
      ${load('test', { jest: '@jest/globals', vitest: 'vitest', 'node-test': 'node:test' }[runner])}
      ${load('createEngine', 'keyspace-engine')}
      ${load('Redis', 'keyspace-engine/ioredis')}
      ${load('addProductionChecks', 'keyspace-engine/testing')}
      test('lists keys', async () => {
        const engine = createEngine();
        addProductionChecks(engine);
        await ${call};
      });`;
    writeFileSync(join(folder, file), program);
    const { stdout, stderr } = await run(folder, ['npm', 'test', '--', file], { status: 1 });
    assert.match(stdout + stderr, /KEYS "\*" blocks the server/);
    assert.match(stdout + stderr, expected);
  }
  rmSync(join(folder, file));
}

/** The Jest example, and then the same tests with `moduleNameMapper` in place of `jest.mock`. */
async function checkJest() {
  const folder = await checkExample('jest', '--detectOpenHandles');
  for (const file of ['logins.test.js', 'jobs.test.js'].map((name) => join(folder, name))) {
    writeFileSync(file, readFileSync(file, 'utf8').replace(/^jest\.mock\(.*/, ''));
  }
  for (const name of ['unawaited', 'mocked-builtins']) {
    cpSync(join(root, `scripts/package-checks/${name}.cjs`), join(folder, `${name}.test.js`));
  }
  const mapping = { '^ioredis$': 'keyspace-engine/ioredis', '^redis$': 'keyspace-engine/node-redis' };
  await run(folder, ['npm', 'test', '--', `--moduleNameMapper=${JSON.stringify(mapping)}`]);

  cpSync(join(root, 'scripts/package-checks/after-the-end.cjs'), join(folder, 'after-the-end.test.js'));
  const { stdout, stderr } = await run(folder, ['npm', 'test', '--', 'after-the-end']);
  assert.match(stdout, /^Lua gave 1$/m);
  assert.doesNotMatch(stderr, /soft deleted|torn down/);
}

async function checkTypes() {
  const folder = await emptyProject('types', tarball, '@types/node@20', 'typescript@5');
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const everyEntry = Object.keys(exports).filter((entry) => exports[entry].import);
  const program = `
    ${everyEntry.map((entry, i) => `export * as entry${i} from 'keyspace-engine${entry.slice(1)}';`).join('\n')}
    import { type Cluster, createCluster, createEngine, type Engine } from 'keyspace-engine';
    import { addFault, dump, fork, restore, seed, snapshot } from 'keyspace-engine/testing';
    import Redis, { type RedisOptions } from 'keyspace-engine/ioredis';
    import { createClient, createClientPool, type RedisClientType } from 'keyspace-engine/node-redis';
    import type { Redis as RealRedis } from 'ioredis';
    const options: RedisOptions = { engine: createEngine(), data: { k: 'v' }, db: 1 };
    const redis: Redis = new Redis(options).duplicate();
    export const real: RealRedis = redis;
    export const client: RedisClientType = createClient({ engine: redis.engine });
    export const value: Promise<string | null> = createClient().get('k');
    export const connected: Promise<Engine> = createClient().connect().then((each) => each.duplicate().engine);
    export const pooled: Promise<Engine> = createClientPool().connect().then((pool) => pool.engine);
    export const forks: [Engine, Cluster] = [fork(snapshot(redis.engine)), fork(createCluster())];
    restore(forks[1], snapshot(forks[1]));
    seed(forks[1], { ...dump(forks[0]), h: { hash: { f: 1 }, ttl: 5 } });
    addFault(forks[0], { command: 'incr', times: 1, effect: 'lose-reply' }).remove();
    // @ts-expect-error
    new Redis({ engine: createCluster() });
    // @ts-expect-error
    restore(forks[0], snapshot(forks[1]));
    // @ts-expect-error
    addFault(forks[0], { effect: 'delay' });
    // @ts-expect-error
    createClient().engine.nothing;
    // @ts-expect-error
    redis.nothing;`;
  const files = ['check.mts', 'check.cts'];
  for (const file of files) writeFileSync(join(folder, file), program);
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  for (const major of [5, 6]) {
    await install(folder, `ioredis@${major}`, `redis@${major}`);
    await run(folder, [join(root, 'node_modules/.bin/tsc'), ...flags, ...files]);
  }
  // The resolution of many ts-jest projects, which ignores `exports`. The declarations themselves are checked too.
  const classic = '--noEmit --strict --esModuleInterop --module commonjs --target es2022 --types node';
  await run(folder, ['npx', '--no', '--', 'tsc', ...classic.split(' '), 'check.cts']);
}

/** The package installs beside old clients, and the drop-ins work with them. */
async function checkOldClients(version) {
  const folder = await emptyProject(`clients-${version}`, tarball, `ioredis@${version}`, `redis@${version}`);
  for (const load of ['await import', 'require']) {
    const input = `(async () => {
      const { Redis } = ${load}('keyspace-engine/ioredis'), { createClient } = ${load}('keyspace-engine/node-redis');
      const redis = new Redis();
      await redis.set('k', 'v');
      console.log(await (await createClient().connect()).get('k'));
      redis.disconnect();
    })();`;
    assert.equal((await run(folder, ['node'], { input })).stdout, 'v\n');
  }
}

/** The slowest come first, so that the lanes end together. */
const checks = {
  switch: checkSwitch,
  jest: checkJest,
  nestjs: checkNest,
  vitest: () => checkExample('vitest'),
  types: checkTypes,
  git: async () => checkBareInstall(await emptyProject('git', `git+${pathToFileURL(root)}`)),
  'node-test': () => checkExample('node-test'),
  tarball: async () => checkBareInstall(await emptyProject('tarball', tarball)),
  'clients-4': () => checkOldClients('4'),
  'clients-5.0': () => checkOldClients('5.0.0'),
};

const waiting = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks);
for (const name of waiting) {
  assert(Object.hasOwn(checks, name), `No check is called ${name}. There are: ${Object.keys(checks).join(', ')}`);
}

async function lane() {
  for (let name = waiting.shift(); name; name = waiting.shift()) {
    await checks[name]();
    console.log(`ok ${name}`);
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, lane));
