import { existsSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type Engine, serverOf } from '../api/engine.js';
import { bytesToText } from '../base/bytes.js';
import { loadRdb, setRdbFile } from './rdb-files.js';

/**
 * Starts as `redis-server` does: names the file that `dir` and `dbfilename` give, and loads it if it exists.
 * Returns a line that says which happened.
 */
export function openConfiguredRdb(engine: Engine): string {
  const { config } = serverOf(engine);
  const [dir, name] = ['dir', 'dbfilename'].map((parameter) => bytesToText(config.get(parameter)!));
  if (name === '' || basename(name) !== name)
    throw new Error('--dbfilename takes a bare name; give its folder as --dir');
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`--dir ${dir} is not a folder`);
  const path = resolve(dir, name);
  setRdbFile(engine, path);
  if (!existsSync(path)) return `Starting empty; SAVE will create ${path}`;
  const { keys, expiredKeys } = loadRdb(engine, path);
  return `Loaded ${path} (keys: ${keys}, already expired: ${expiredKeys})`;
}
