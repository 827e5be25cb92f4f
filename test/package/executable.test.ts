import { accessSync, constants } from 'node:fs';
import { expect, test } from 'vitest';

test('a build leaves the command executable, so that `npx keyspace` keeps working in a clone', () => {
  expect(() => accessSync('dist/cli.js', constants.X_OK)).not.toThrow();
});
