import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('the type-level tests (*.test-d.ts) compile', () => {
  const compiler = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'test/tsconfig.json'], {
    encoding: 'utf8',
  });
  expect(compiler.stdout + compiler.stderr).toBe('');
  expect(compiler.status).toBe(0);
});
