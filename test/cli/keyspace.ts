import { spawnSync } from 'node:child_process';

/** Node's arguments for running the command line from its source. */
export const CLI = ['--import', 'tsx', 'src/cli/main.ts'];

export function keyspace(words: string[], input = '') {
  return spawnSync(process.execPath, [...CLI, ...words], { input, encoding: 'utf8', timeout: 100_000 });
}
