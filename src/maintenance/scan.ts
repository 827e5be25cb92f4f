import { type Key, toBytes } from '../api/inputs.js';
import { bytesToText } from '../base/bytes.js';
import { checkValues } from './options.js';
import { type Patience, Servers } from './targets/servers.js';
import { toBinaryKey } from './targets/source.js';
import { sourceOf, type Target } from './targets/target.js';
import { walk } from './walk.js';

export interface ScanOptions extends Patience {
  /** A glob, as for SCAN's MATCH. */
  match?: Key;
  /** Only keys of this type, such as `hash`. */
  type?: string;
  /** How many keys the server looks at for each page. 1000 by default. */
  count?: number;
  /** Drops the duplicates that SCAN may give, by remembering every key. */
  unique?: boolean;
  /** Gives keys as bytes, which a key that is not UTF-8 needs. */
  binary?: boolean;
  /** Goes on after the page that had this cursor. */
  cursor?: string;
}

export interface ScanPage<T = string> {
  /** May be empty when more is to come. */
  keys: T[];
  /** Resumes the scan after this page, with any client of the same servers. `'0'` on the last page. */
  cursor: string;
}

type Text = ScanOptions & { binary?: false };
type Binary = ScanOptions & { binary: true };

/** The pages of a scan of every master, each with a cursor to resume from. */
export function scanPages(target: Target, options?: Text): AsyncGenerator<ScanPage, void>;
export function scanPages(target: Target, options: Binary): AsyncGenerator<ScanPage<Uint8Array>, void>;
export function scanPages(target: Target, options?: ScanOptions): AsyncGenerator<ScanPage<Key>, void>;
export async function* scanPages(target: Target, options: ScanOptions = {}): AsyncGenerator<ScanPage<Key>, void> {
  checkValues(options, ['match', 'type', 'count', 'unique', 'binary', 'cursor', 'retries', 'signal']);
  const match = options.match === undefined ? undefined : toBytes(options.match);
  const decode = options.binary ? toBinaryKey : bytesToText;
  for await (const { keys, cursor } of walk(new Servers(sourceOf(target), options), { ...options, match })) {
    yield { keys: keys.map((key) => decode(key)), cursor };
  }
}

/** Every key that exists for the whole scan, on every master, through empty pages and dropped connections. */
export function scanKeys(target: Target, options?: Text): AsyncGenerator<string, void>;
export function scanKeys(target: Target, options: Binary): AsyncGenerator<Uint8Array, void>;
export function scanKeys(target: Target, options?: ScanOptions): AsyncGenerator<Key, void>;
export async function* scanKeys(target: Target, options?: ScanOptions): AsyncGenerator<Key, void> {
  for await (const { keys } of scanPages(target, options)) yield* keys;
}

/** Makes text match only itself in a pattern: `` `tenant:${escapePattern(name)}:*` ``. */
export function escapePattern(text: string): string {
  return text.replace(/[*?[\]\\]/g, '\\$&');
}
