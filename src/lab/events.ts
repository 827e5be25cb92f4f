import type { EncodingCause } from '../values/signals.js';

/** `main` is the only table or, during a resize, the one being emptied; `target` is the one being filled. */
export type TableName = 'main' | 'target';

/** SCAN's order, or one that the lab can run beside it: the plain 0, 1, 2, …, or the user's own. */
export type CursorOrder = 'reversed' | 'counting' | 'own';

export interface Place {
  table: TableName;
  bucket: number;
}

/** The first few keys of a list that may be long. Keys are printable text, with escapes as redis-cli writes them. */
export interface KeyList {
  count: number;
  keys: string[];
}

/** What happens in a hash table: the keys' own, or the one inside a large hash, set or sorted set. */
export type TableEvent =
  | { kind: 'key-hashed'; key: string; hash: number; bucket: number; buckets: number }
  | { kind: 'chain-walked'; key: string; places: Place[]; passed: KeyList; isFound: boolean }
  | { kind: 'entry-added'; key: string; place: Place; chainLength: number; isRehashing: boolean }
  | { kind: 'entry-removed'; key: string }
  | { kind: 'resize-begun'; entries: number; from: number; to: number }
  | { kind: 'resize-put-off'; entries: number; buckets: number; reason: 'maxmemory' | 'switched-off' }
  | { kind: 'bucket-moved'; bucket: number; count: number; moves: { key: string; bucket: number }[]; left: number }
  | { kind: 'resize-finished'; buckets: number }
  | { kind: 'bucket-visited'; order: CursorOrder; place: Place; isRehashing: boolean; found: KeyList; again: KeyList }
  | { kind: 'cursor-stepped'; order: CursorOrder; cursor: number; next: number; bits: number };

export type ListingEvent =
  | { kind: 'key-filtered'; key: string; by: 'match' | 'type'; wanted: string }
  | { kind: 'page-ended'; cursor: number; examined: number; count: number }
  | { kind: 'keys-listed'; examined: number; matched: number };

/** Times are in ms. */
export type ExpiryEvent =
  | { kind: 'deadline-set'; key: string; left: number }
  | { kind: 'deadline-dropped'; key: string; keyRemains: boolean }
  // `keptBy` says why a dead key is not removed, if it is not.
  | { kind: 'key-found-dead'; key: string; deadFor: number; keptBy?: 'replica' | 'pause' }
  | { kind: 'expiry-sampled'; sampled: number; dead: KeyList; isPassOver: boolean };

/** `key` is undefined for the contents of a flushed database. `effort` is about one for each allocation. */
export type FreeingEvent =
  | { kind: 'value-freed' | 'value-queued'; key: string | undefined; effort: number }
  // `bucketBytes` is what the buckets of the value's table take, if it has one.
  | { kind: 'value-released'; key: string | undefined; elements: number; isFinished: boolean; bucketBytes?: number };

/** `standing` is what the policy judges a key by, in words: `idle 40 s`. */
export type EvictionEvent =
  | { kind: 'eviction-candidate'; key: string; standing: string; isPooled: boolean }
  // `betterVictims` counts the keys that an exact policy would have taken first; undefined if there are too many to ask.
  | { kind: 'victim-chosen'; key: string; policy: string; standing?: string; betterVictims?: number };

/** `key` is the command's first, and `address` is where MOVED or ASK points. */
export interface RoutingEvent {
  kind: 'slot-routed';
  key: string;
  tag?: string;
  crc: number;
  slot: number;
  outcome: 'served' | 'moved' | 'ask' | 'cross-slot' | 'unstable' | 'unowned' | 'down' | 'read-only';
  address?: string;
}

/** A setting that bounds a compact encoding. */
export interface Limit {
  name: string;
  value: number;
}

export type ConvertibleType = 'hash' | 'set' | 'zset' | 'list';

/** Encodings are named as OBJECT ENCODING names them, and bytes counted as MEMORY USAGE counts a value's own. */
export type EncodingEvent = { key: string; type: ConvertibleType } & (
  | { kind: 'conversion-begun'; encoding: string; cause: EncodingCause; limit?: Limit }
  | { kind: 'conversion-finished'; from: string; to: string; size: number; bytesBefore: number; bytes: number }
);

/** Levels count from 1, the ground, and ranks from 0. */
export type SkiplistEvent =
  // A search for a place in the `order`, or for a `rank`, took links of these `spans` along one level. It has `passed`
  // so many entries, and stands at `member`, or else at the head. `next` is where the link that it left untaken leads.
  | {
      kind: 'level-walked';
      by: 'order' | 'rank';
      level: number;
      isTop: boolean;
      spans: number[];
      member?: string;
      passed: number;
      next?: string;
    }
  | { kind: 'node-linked' | 'node-unlinked'; member: string; score: string; rank: number; levels: number };

/** The deadlines of a hash's fields. Times are in ms. */
export type FieldEvent = { key: string } & (
  | { kind: 'field-deadline-set'; field: string; left: number }
  | { kind: 'field-deadline-dropped'; field: string }
  | { kind: 'field-found-dead'; field: string; deadFor: number; isKept: boolean }
  | { kind: 'fields-due'; deadFor: number }
  | { kind: 'field-expired'; field: string; remaining: number }
);

/** `node` and `master` count from 0 in a replica set. An offset counts the bytes of a stream, as `behind` and `lost` do. */
export type ReplicationEvent = { node?: number } & (
  | { kind: 'write-sent'; line: string; offset: number }
  | { kind: 'write-arrived'; line: string }
  | { kind: 'write-applied'; line: string; offset: number; behind?: number }
  | { kind: 'replica-promoted'; offset: number; lost?: number }
  | { kind: 'master-followed'; master?: number }
  | { kind: 'resynced'; isFull: boolean; offset: number }
);

export type CommandEvent =
  | { kind: 'command-started'; line: string }
  // The rest come only from a lab: a reply as redis-cli prints it and on one line, what an action did, and a bad line.
  | { kind: 'reply'; text: string; brief: string; isError: boolean }
  | { kind: 'note' | 'mistake'; text: string };

export type TraceEvent =
  | TableEvent
  | ListingEvent
  | ExpiryEvent
  | FreeingEvent
  | EvictionEvent
  | RoutingEvent
  | EncodingEvent
  | SkiplistEvent
  | FieldEvent
  | ReplicationEvent
  | CommandEvent;

/** For each kind of event, what puts it into words. */
export type Sentences<Event extends TraceEvent> = {
  [Kind in Event['kind']]: (event: Event & { kind: Kind }, entry: string) => string;
};
