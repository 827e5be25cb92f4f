import type { Dict } from './dict.js';
import type { Entry } from './entry-store.js';

/** What a Dict tells the lab as it works. The lab reads the rest from the Dict itself. */
export type DictSignal = { readonly dict: Dict<unknown> } & (
  | { kind: 'key-hashed'; key: string; hash: number }
  | { kind: 'chain-walked'; key: string; hash: number; entry: Entry }
  | { kind: 'entry-added'; table: Int32Array; bucket: number; entry: Entry }
  | { kind: 'entry-removed'; key: string }
  | { kind: 'resize-begun' | 'resize-put-off' | 'resize-finished' }
  | { kind: 'entry-moved'; entry: Entry; bucket: number }
  | { kind: 'bucket-moved'; bucket: number }
  | { kind: 'bucket-visited'; table: Int32Array; cursor: number }
  | { kind: 'cursor-stepped'; cursor: number; next: number }
);
