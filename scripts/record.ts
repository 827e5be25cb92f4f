// Records Redis's replies to the conformance scenarios. Usage: record.ts [test files] [-t scenario name]
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function filesWithScenarios(): string[] {
  return readdirSync('test', { recursive: true, encoding: 'utf8' })
    .map((name) => join('test', name))
    .filter((path) => path.endsWith('.test.ts') && readFileSync(path, 'utf8').includes("/conformance.js'"));
}

const filters = process.argv.length > 2 ? process.argv.slice(2) : filesWithScenarios();
const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', '--maxWorkers=1', ...filters],
  {
    stdio: 'inherit',
    env: { ...process.env, KEYSPACE_RECORD: '1' },
  },
);
process.exitCode = status ?? 1;
