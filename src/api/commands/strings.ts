import { ok, textOrNull } from '../decode.js';
import type { Input, Key } from '../inputs.js';
import { CommandSender, type Result } from '../sender.js';

export abstract class StringCommands<T, Q> extends CommandSender<T, Q> {
  /** The string at `key`, or null if there is none. */
  get(key: Key): Result<T, Q, T | null> {
    return this.send(['get', key], textOrNull);
  }

  /** Stores a string, replacing the key's value and its TTL. */
  set(key: Key, value: Input): Result<T, Q, 'OK'> {
    return this.send(['set', key, value], ok);
  }
}
