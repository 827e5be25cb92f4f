import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const DRIVER = fileURLToPath(new URL('hostile-inputs.ts', import.meta.url));

test.each(['parser', 'glob', 'lua'])('the %s takes hostile input within a heap of 128 MB', async (frontEnd) => {
  const flags = ['--max-old-space-size=128', '--import', 'tsx'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, DRIVER, frontEnd, '1', '150']);
  expect(stdout).toBe('150 inputs\n');
});
