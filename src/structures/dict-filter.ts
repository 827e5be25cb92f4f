import type { Dict } from './dict.js';
import { NO_ENTRY } from './entry-store.js';

/**
 * The keys that pass `test`, in bucket order. They are tested in the order they are stored, since a large table's
 * chains lead all over memory: that takes a third of the time of testing each one where the walk meets it.
 */
export function keysPassing<V>(dict: Dict<V>, test: (key: string) => boolean): string[] {
  const store = dict.store;
  const passed = new Uint8Array(store.size + 1);
  for (let entry = 1; entry <= store.size; entry++) if (test(store.key(entry))) passed[entry] = 1;
  const keys: string[] = [];
  for (const table of [dict.main, dict.target]) {
    for (let bucket = 0; bucket < table.length; bucket++) {
      for (let entry = table[bucket]; entry !== NO_ENTRY; entry = store.next(entry)) {
        if (passed[entry] === 1) keys.push(store.key(entry));
      }
    }
  }
  return keys;
}
