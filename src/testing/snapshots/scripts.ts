import type { Bytes } from '../../base/bytes.js';
import { FunctionLibraries } from '../../commands/scripting/function-libraries.js';
import { ScriptRunner } from '../../commands/scripting/runner.js';
import { ScriptCache } from '../../commands/scripting/script-cache.js';
import { Rand48 } from '../../lua/library/math.js';
import type { Server } from '../../server/server.js';

/** Compiled Lua belongs to one engine, so it is saved as source. */
export interface SavedScripts {
  readonly scripts: readonly [source: Bytes, isEvictable: boolean][];
  readonly libraries: readonly Bytes[];
  readonly random: Rand48;
}

export function saveScripts(server: Server): SavedScripts {
  return {
    scripts: server.used(ScriptCache)?.contents() ?? [],
    libraries: Array.from(server.used(FunctionLibraries)?.libraries.values() ?? [], ({ source }) => source),
    random: Object.assign(new Rand48(), server.used(ScriptRunner)?.random),
  };
}

/** Scripts cached since then stay: a connected client remembers what it has loaded, and would get NOSCRIPT. */
export function restoreScripts(server: Server, { scripts, libraries, random }: SavedScripts): void {
  const cache = server.use(ScriptCache);
  for (const [source, isEvictable] of scripts) cache.add(source, isEvictable);
  const functions = server.use(FunctionLibraries);
  functions.flush();
  for (const source of libraries) functions.load(source, false);
  Object.assign(server.use(ScriptRunner).random, random);
}
