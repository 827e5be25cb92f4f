import { type Bytes, quote } from '../base/bytes.js';
import type { KeyList } from './events.js';

const LONGEST_LABEL = 48;
const LONGEST_LIST = 8;

/** A user's bytes as short, printable ASCII, which is safe in a terminal. */
export function label(bytes: Bytes): string {
  return quote(bytes.slice(0, LONGEST_LABEL)).slice(1, -1) + (bytes.length > LONGEST_LABEL ? '...' : '');
}

export function emptyKeyList(): KeyList {
  return { count: 0, keys: [] };
}

export function addKey(list: KeyList, key: Bytes): void {
  if (list.count++ < LONGEST_LIST) list.keys.push(label(key));
}

export function keyList(keys: Iterable<Bytes>): KeyList {
  const list = emptyKeyList();
  for (const key of keys) addKey(list, key);
  return list;
}

/** A command much as it would be typed. */
export function commandLabel(argv: readonly Bytes[]): string {
  const words = argv
    .slice(0, LONGEST_LIST)
    .map((word) => (/^[!#-&(-[\]-~]+$/.test(word) ? label(word) : `"${label(word)}"`));
  return words.join(' ') + (argv.length > LONGEST_LIST ? ' ...' : '');
}
