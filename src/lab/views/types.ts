import type { ConvertibleType, CursorOrder, KeyList, Limit, Place } from '../events.js';

/**
 * What a key's name does not show. It is `dead`: expired, but still stored. A scan has `missed` it, or met it `twice`.
 * The eviction pool lists it `again`, or lists it though it is `gone`.
 */
export type KeyNote = 'dead' | 'missed' | 'twice' | 'again' | 'gone';

/** A bucket's chain, head first. */
export interface BucketView extends KeyList {
  bucket: number;
  /** One for each of `keys`, if any of them has a note. */
  notes?: (KeyNote | undefined)[];
}

export interface TableView {
  bucketCount: number;
  entryCount: number;
  /** Every bucket of a table of up to 64; of a larger one, 16 around the bucket in question. */
  buckets: BucketView[];
  /** Only for a larger table: the mean chain length in each 64th of it, estimated from 16 buckets of each. */
  load?: number[];
}

export interface DictView {
  /** The key whose value holds this table; undefined for the table of the keys themselves. */
  insideKey?: string;
  /** With `insideKey`: what that value's entries are called. */
  entryName?: string;
  /** In a cluster each slot has a table of its own. */
  slot?: number;
  main: TableView;
  /** These two are there only during a resize. Every main bucket before `rehashIndex` is empty. */
  target?: TableView;
  rehashIndex?: number;
}

export interface ScanView {
  order: CursorOrder;
  /** Where the scan goes on from. */
  cursor: number;
  /** Only in a cluster: the slot that it has reached. `cursor` is the cursor in that slot's table × 16,384, plus this. */
  slot?: number;
  /** Only if it is a scan of another table than the one in `dict`. */
  elsewhere?: { db: number; insideKey?: string };
  /** With `elsewhere.insideKey`: what that value's entries are called. */
  entryName?: string;
  /** How many bits number the buckets now. */
  bits: number;
  isFinished: boolean;
  /**
   * How often each 64th of hash space has been visited: 0, 1, 2, or a fraction if only in part. Hash space is laid out
   * by reversed bits, so that a bucket is one stretch of it in a table of any size. In a cluster it is each 64th of the slots.
   */
  coverage: number[];
  /** How many different keys it has met. */
  met: number;
  duplicates: KeyList;
  /** Once it is finished: the keys that were there throughout and that it never met. */
  missed: KeyList;
}

export interface DeadlinesView {
  count: number;
  /** How many of them have passed; undefined past 4,096 deadlines. */
  dead?: number;
  /** Up to 32, soonest first; an even sample if there are more. `left` is in ms, and below 0 for a dead key. */
  shown: { key: string; left: number }[];
}

export interface LazyFreeView {
  count: number;
  bytes: number;
  /**
   * The first few jobs, with the bytes that each still holds. `key` is undefined for a flushed database. Of those bytes,
   * `bucketBytes` are the buckets of the value's table, which are freed last.
   */
  jobs: { key: string | undefined; bytes: number; bucketBytes?: number }[];
}

export interface RankedKey {
  key: string;
  /** Such as `idle 40 s`. */
  standing: string;
  note?: KeyNote;
}

export interface EvictionView {
  policy: string;
  maxBytes: number;
  /** Best victim first, as each stood when it was sampled. */
  pool: RankedKey[];
  /** The first few victims of an exact policy, which looks at every key. Empty past 1,024 keys. */
  exact: RankedKey[];
}

export interface NodeView {
  address: string;
  /** First and last slot. */
  ranges: [number, number][];
  keyCount: number;
}

export interface SlotsView {
  /** The node that this view is of, as an index into `nodes`. */
  node: number;
  nodes: NodeView[];
  moving: { slot: number; from: number; to: number }[];
  /** Up to 16 of the slots that hold most keys. */
  busiest: { slot: number; node: number; keyCount: number }[];
}

/** A hash, set, sorted set or list. */
export interface ValueView {
  key: string;
  type: ConvertibleType;
  /** As OBJECT ENCODING names it in Redis 7 and later. */
  encoding: string;
  size: number;
  /** As MEMORY USAGE counts them, without the key. */
  bytes: number;
  /** What it must keep within to stay compact. */
  limits: Limit[];
  /** Only of a listpack or intset: the first 12, as they are stored. `value` is a field's value or a member's score. */
  entries?: { name: string; value?: string; left?: number }[];
}

export interface SkiplistView {
  key: string;
  size: number;
  levels: number;
  /**
   * The head, of rank -1, then every node of a list of up to 16. Of a longer one: those on the way of the latest search,
   * and 6 around its end. `spans` has one for each of the node's levels, from the ground up; 0 leads nowhere.
   */
  nodes: { rank: number; member: string; score: string; spans: number[] }[];
  /** The search that this command has made so far: for each level from the top, the ranks that it stood at. */
  path: { level: number; ranks: number[] }[];
}

export interface FieldsView {
  /** How many hashes have a field with a deadline. */
  count: number;
  /** The first 4 to fall due and the one in use, each with its first 6 deadlines. `left` is as in `DeadlinesView`. */
  hashes: { key: string; size: number; fields: { field: string; left: number }[]; hasMore: boolean }[];
}

export interface SetNodeView {
  /** An old master has not heard of a failover, and still takes writes. */
  role: 'master' | 'replica' | 'old master';
  /** A replica's master, as an index into `nodes`. */
  follows?: number;
  /** The ms that a write takes to reach it while it is a replica. */
  lag: number;
  /** It can reach no other node. */
  isCutOff: boolean;
  offset: number;
  /** The bytes of its master's stream that it has yet to apply; undefined unless it shares that stream. */
  behind?: number;
  keyCount: number;
  /** In order of name; empty past 8 keys. */
  keys: { key: string; note?: KeyNote }[];
  /** The last 5 of its stream, from traced nodes only. One is `lost` if the present master never got it. */
  writes: { line: string; offset: number; state: 'applied' | 'awaited' | 'lost' }[];
}

export interface ReplicationView {
  /** The node that this view is of, counting from 0. */
  node: number;
  /** The first 9. */
  nodes: SetNodeView[];
}

/** The engine as it stood at one step. It is plain data, of about the same size for ten keys or a million. */
export interface View {
  /** The ms since the engine started. */
  elapsed: number;
  db: number;
  keyCount: number;
  /** The first 16 databases that hold keys. */
  databases: { db: number; keyCount: number }[];
  /** Who the latest command's client is logged in as. */
  user: string;
  usedBytes: number;
  isBackgroundHeld: boolean;
  dict: DictView;
  /** What the step concerns. `element` is a field or member inside a value. */
  marked: { places: Place[]; keys: string[]; element?: string };
  /** The latest scan in each order: of this table or, if it has none, of the table that was scanned last. */
  scans: ScanView[];
  deadlines: DeadlinesView;
  lazyFree: LazyFreeView;
  /** Only under `maxmemory`. */
  eviction?: EvictionView;
  /** Only in a cluster. */
  slots?: SlotsView;
  /** The hash, set, sorted set or list that was used last, while it exists. */
  value?: ValueView;
  /** Only if that value has one. */
  skiplist?: SkiplistView;
  /** Only while a field of a hash has a deadline. */
  fields?: FieldsView;
  /** Only in a replica set. */
  replication?: ReplicationView;
}
