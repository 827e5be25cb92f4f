import { type Engine, serverOf } from '../../api/engine.js';
import { checkOptions, type Key, toBytes } from '../../api/inputs.js';
import { checkWholeNumber, databaseOf, type Removable, removable } from '../support.js';
import { CommandLog, type RecordedCommand } from './command-log.js';
import { type KeyLoss, LossLog } from './loss-log.js';

const DEFAULT_LIMIT = 10_000;

export interface HistoryOptions {
  /** How many commands are kept, and how many changes to keys. The oldest go first. 10,000 by default. */
  limit?: number;
}

/** What has happened since `recordHistory`. Removing it stops the recording and keeps the record. */
export interface History extends Removable {
  /** Every request received, oldest first, whether it ran or not, and every call that a script made. */
  commands(): RecordedCommand[];
  /** Why the key is missing, or else that it was last overwritten. Undefined if neither is on record. */
  whyGone(key: Key, options?: { db?: number }): KeyLoss | undefined;
  /** Forgets everything so far. */
  clear(): void;
}

/** Starts recording an engine's commands, and what becomes of its keys. */
export function recordHistory(engine: Engine, options: HistoryOptions = {}): History {
  const server = serverOf(engine);
  checkOptions(options, ['limit']);
  const limit = checkWholeNumber('limit', options.limit ?? DEFAULT_LIMIT, 1);
  const commands = new CommandLog(server, limit);
  const losses = new LossLog(server, commands, limit);
  return {
    ...removable(() => {
      for (const stop of [...commands.listeners, ...losses.listeners]) stop();
    }),
    commands: () => commands.entries.toArray(),
    whyGone(key, where) {
      checkOptions(where, ['db']);
      return losses.whyGone(databaseOf(server, where?.db), toBytes(key));
    },
    clear() {
      commands.entries.clear();
      losses.entries.clear();
    },
  };
}
