import { chooseSeed } from '../base/random.js';
import { hashKey } from '../base/xxhash32.js';
import { nextCursor } from './cursor.js';
import { DictContext, type TableTotals } from './dict-context.js';
import { fairRandomEntry, sampleEntries } from './dict-sampling.js';
import { type Entry, EntryStore, NO_ENTRY } from './entry-store.js';

const FEWEST_BUCKETS = 4;
/** A table shrinks once it has this many buckets for each entry. */
const SHRINK_RATIO = 8;
/** A rehash step gives up after this many empty buckets, so that a sparse table cannot stall a command. */
const EMPTY_BUCKETS_PER_STEP = 10;
/** When memory is short a table puts off growing, but only up to this many entries for each bucket. */
const HIGHEST_LOAD = 1.618;
const NOT_REHASHING = -1;
const NO_BUCKETS = new Int32Array(0);

export interface DictOptions {
  /** Decides the hash function and random picks: a whole number below 2^32. Random by default. */
  seed?: number;
}

function bucketCountFor(entries: number): number {
  return entries <= FEWEST_BUCKETS ? FEWEST_BUCKETS : 1 << (32 - Math.clz32(entries - 1));
}

/**
 * A chained hash table with a power-of-two number of buckets, which resizes a little at a time.
 *
 * Moving every entry at once would stall one unlucky insert for as long as the table is large. Instead a resize
 * only allocates a second bucket array. From then on each lookup, insert and delete moves one old bucket across,
 * new entries go to the new array, and when the old one is empty the new one takes its place.
 */
export class Dict<V> implements Iterable<[string, V]> {
  /** @internal */
  readonly context: DictContext;
  /** @internal */
  store = new EntryStore<V>();
  /** @internal The first entry of each bucket's chain. During a rehash, the table being emptied. */
  main: Int32Array = NO_BUCKETS;
  /** @internal The table being filled; it has no buckets unless a rehash is running. */
  target: Int32Array = NO_BUCKETS;
  /** @internal Every main bucket before this one is empty. */
  rehashIndex = NOT_REHASHING;
  /** @internal How many entries the main table holds. */
  mainSize = 0;
  /** @internal */
  totals: TableTotals | undefined = undefined;
  /** Its own, since restoring a snapshot changes the context's. */
  private hashSeed: number;

  constructor(options?: DictOptions);
  /** @internal */
  constructor(context: DictContext);
  constructor(from: DictOptions | DictContext = {}) {
    this.context = from instanceof DictContext ? from : new DictContext(chooseSeed(from.seed));
    this.hashSeed = this.context.hashSeed;
  }

  /** The number of entries. */
  get size(): number {
    return this.store.size;
  }

  /** The number of buckets, in both tables during a rehash. */
  get bucketCount(): number {
    return this.main.length + this.target.length;
  }

  /** Whether two tables are live. */
  get isRehashing(): boolean {
    return this.rehashIndex !== NOT_REHASHING;
  }

  get(key: string): V | undefined {
    const entry = this.find(key, this.hash(key));
    return entry === NO_ENTRY ? undefined : this.store.value(entry);
  }

  has(key: string): boolean {
    return this.find(key, this.hash(key)) !== NO_ENTRY;
  }

  /** Adds the key or replaces its value. Returns true if the key is new. */
  set(key: string, value: V): boolean {
    const size = this.size;
    this.exchange(key, value);
    return this.size > size;
  }

  /** Returns true if the key was there. */
  delete(key: string): boolean {
    const entry = this.find(key, this.hash(key));
    if (entry !== NO_ENTRY) this.remove(entry);
    return entry !== NO_ENTRY;
  }

  /** Like `get`, but never advances a rehash. */
  peek(key: string): V | undefined {
    const entry = this.locate(key, this.hash(key));
    return entry === NO_ENTRY ? undefined : this.store.value(entry);
  }

  /**
   * One cursor step: visits one bucket's entries and returns the next cursor. Start with 0 and stop at 0. Every key
   * that is present for the whole scan is visited, some perhaps twice. Change the table between steps, not in `visit`.
   */
  scan(cursor: number, visit: (key: string, value: V) => void): number {
    if (this.size === 0) return 0;
    this.context.work.cursorSteps++;
    const next = this.isRehashing ? this.scanBothTables(cursor, visit) : this.scanTable(this.main, cursor, visit);
    this.context.trace?.({ kind: 'cursor-stepped', dict: this, cursor, next });
    return next;
  }

  /** Visits each entry once, in bucket order. Do not use the table in `visit`; loop over `entries()` for that. */
  forEach(visit: (value: V, key: string) => void): void {
    const store = this.store;
    for (const table of [this.main, this.target]) {
      for (let bucket = 0; bucket < table.length; bucket++) {
        for (let entry = table[bucket]; entry !== NO_ENTRY; entry = store.next(entry)) {
          visit(store.value(entry), store.key(entry));
        }
      }
    }
  }

  /** A copy of the keys, in bucket order. */
  keys(): string[] {
    const keys: string[] = [];
    this.forEach((_, key) => void keys.push(key));
    return keys;
  }

  /** A copy of the entries, in bucket order. */
  entries(): [string, V][] {
    const entries: [string, V][] = [];
    this.forEach((value, key) => void entries.push([key, value]));
    return entries;
  }

  [Symbol.iterator](): Iterator<[string, V]> {
    return this.entries()[Symbol.iterator]();
  }

  /** A key picked roughly evenly, or undefined if there is none. */
  randomKey(): string | undefined {
    return this.size === 0 ? undefined : this.store.key(fairRandomEntry(this));
  }

  /** Up to `count` keys from neighbouring buckets at a random place. Cheap, but neither even nor always distinct. */
  sample(count: number): string[] {
    return sampleEntries(this, count).map((entry) => this.store.key(entry));
  }

  /** Moves up to `steps` buckets of a running rehash. Returns true if there is more to move. */
  rehash(steps = 1): boolean {
    if (!this.isRehashing || !this.context.resizing) return this.isRehashing;
    let patience = steps * EMPTY_BUCKETS_PER_STEP;
    for (let moved = 0; moved < steps && patience > 0 && this.mainSize > 0; this.rehashIndex++) {
      if (this.main[this.rehashIndex] === NO_ENTRY) {
        this.context.work.emptyBucketsSkipped++;
        patience--;
      } else {
        this.moveBucket(this.rehashIndex);
        moved++;
      }
    }
    this.finishRehashIfDone();
    return this.isRehashing;
  }

  /** @internal Like `set`, but returns the value that was there. */
  exchange(key: string, value: V): V | undefined {
    const hash = this.hash(key);
    const entry = this.find(key, hash);
    const previous = entry === NO_ENTRY ? undefined : this.store.value(entry);
    if (entry === NO_ENTRY) this.insert(key, value, hash);
    else this.store.setValue(entry, value);
    return previous;
  }

  /** @internal */
  hash(key: string): number {
    if (typeof key !== 'string') throw new TypeError(`A Dict key must be a string, not ${typeof key}`);
    return hashKey(key, this.hashSeed);
  }

  /** @internal Looks a key up, paying for one step of a running rehash. */
  find(key: string, hash: number): Entry {
    this.context.trace?.({ kind: 'key-hashed', dict: this, key, hash });
    if (this.isRehashing) this.stepFor(hash);
    const entry = this.locate(key, hash);
    this.context.trace?.({ kind: 'chain-walked', dict: this, key, hash, entry });
    return entry;
  }

  /** @internal Like `find`, but the step moves the next bucket in line, as Redis's does when it removes a key. */
  findToRemove(key: string, hash: number): Entry {
    this.context.trace?.({ kind: 'key-hashed', dict: this, key, hash });
    this.rehash(1);
    const entry = this.locate(key, hash);
    this.context.trace?.({ kind: 'chain-walked', dict: this, key, hash, entry });
    return entry;
  }

  /** @internal Looks a key up and changes nothing. */
  locate(key: string, hash: number): Entry {
    if (this.size === 0) return NO_ENTRY;
    const entry = this.searchChain(this.main[hash & (this.main.length - 1)], key, hash);
    if (entry !== NO_ENTRY || !this.isRehashing) return entry;
    return this.searchChain(this.target[hash & (this.target.length - 1)], key, hash);
  }

  /** @internal Adds a key that is known to be absent, at the head of its chain. */
  insert(key: string, value: V, hash: number): Entry {
    if (!this.isRehashing) {
      this.growIfFull();
      // The lookup came too early to pay for a step of this resize.
      if (this.isRehashing) this.stepFor(hash);
    }
    const table = this.isRehashing ? this.target : this.main;
    const bucket = hash & (table.length - 1);
    const entry = this.store.append(key, value, hash, table[bucket]);
    table[bucket] = entry;
    if (table === this.main) this.mainSize++;
    if (this.totals) this.totals.size++;
    this.context.trace?.({ kind: 'entry-added', dict: this, table, bucket, entry });
    return entry;
  }

  /** @internal */
  remove(entry: Entry): void {
    const key = this.store.key(entry);
    if (this.redirect(entry, this.store.next(entry)) === this.main) this.mainSize--;
    const last = this.size;
    if (entry !== last) this.redirect(last, entry);
    this.store.remove(entry);
    if (this.totals) this.totals.size--;
    this.context.trace?.({ kind: 'entry-removed', dict: this, key });
    this.shrinkIfSparse();
  }

  /** @internal Makes room for `entries` in one resize rather than several. */
  reserve(entries: number): void {
    if (!this.isRehashing && entries > this.main.length) this.resize(entries);
  }

  /** @internal */
  growIfFull(): void {
    if (this.isRehashing || this.size < this.main.length) return;
    if (this.size === 0 || (this.context.resizing && this.canAffordToGrow())) this.resize(this.size + 1);
    else this.context.trace?.({ kind: 'resize-put-off', dict: this });
  }

  /** @internal */
  shrinkIfSparse(): void {
    if (this.isRehashing || !this.context.resizing || this.main.length <= FEWEST_BUCKETS) return;
    if (this.size * SHRINK_RATIO <= this.main.length) this.resize(this.size);
  }

  /** @internal An exact copy, down to the order of each chain and the progress of a rehash. */
  clone(context: DictContext, cloneValue?: (value: V) => V): Dict<V> {
    const copy = new Dict<V>(context);
    copy.store = this.store.clone(cloneValue);
    copy.main = this.main.slice();
    copy.target = this.target.slice();
    copy.rehashIndex = this.rehashIndex;
    copy.mainSize = this.mainSize;
    copy.hashSeed = this.hashSeed;
    return copy;
  }

  /**
   * @internal Takes apart a table that nothing will look up again, up to `limit` entries at a time, and returns
   * how many it dropped. No chain needs mending, so it just takes them off the end of the store.
   */
  dismantle(limit: number, visit: (key: string, value: V) => void): number {
    const store = this.store;
    const count = Math.min(limit, store.size);
    for (let i = 0; i < count; i++) {
      visit(store.key(store.size), store.value(store.size));
      store.remove(store.size);
    }
    return count;
  }

  /** @internal Visits the bucket that the cursor's low bits name, and returns the cursor after it. */
  scanTable(table: Int32Array, cursor: number, visit: (key: string, value: V) => void): number {
    const store = this.store;
    const mask = table.length - 1;
    this.context.trace?.({ kind: 'bucket-visited', dict: this, table, cursor });
    for (let entry = table[cursor & mask]; entry !== NO_ENTRY; entry = store.next(entry)) {
      visit(store.key(entry), store.value(entry));
    }
    return nextCursor(cursor, mask);
  }

  private searchChain(first: Entry, key: string, hash: number): Entry {
    const store = this.store;
    for (let entry = first; entry !== NO_ENTRY; entry = store.next(entry)) {
      this.context.work.entriesCompared++;
      if (store.hash(entry) === hash && store.key(entry) === key) return entry;
    }
    return NO_ENTRY;
  }

  /**
   * An entry may be in either table, so a step covers the same hashes in both: one bucket of the small table, and
   * every bucket of the large one that it splits into.
   */
  private scanBothTables(cursor: number, visit: (key: string, value: V) => void): number {
    const growing = this.main.length < this.target.length;
    const small = growing ? this.main : this.target;
    const large = growing ? this.target : this.main;
    const extraBits = (small.length - 1) ^ (large.length - 1);
    this.scanTable(small, cursor, visit);
    let position = cursor;
    do position = this.scanTable(large, position, visit);
    while ((position & extraBits) !== 0);
    return position;
  }

  /** Makes the bucket or entry that points at `entry` point at `replacement`. Returns the table it was in. */
  private redirect(entry: Entry, replacement: Entry): Int32Array {
    if (this.redirectIn(this.main, entry, replacement)) return this.main;
    this.redirectIn(this.target, entry, replacement);
    return this.target;
  }

  private redirectIn(table: Int32Array, entry: Entry, replacement: Entry): boolean {
    const store = this.store;
    const bucket = store.hash(entry) & (table.length - 1);
    if (table[bucket] === entry) {
      table[bucket] = replacement;
      return true;
    }
    for (let previous = table[bucket]; previous !== NO_ENTRY; previous = store.next(previous)) {
      if (store.next(previous) !== entry) continue;
      store.setNext(previous, replacement);
      return true;
    }
    return false;
  }

  /** A large bucket array could take a full server far over its limit, and have many keys evicted to pay for it. */
  private canAffordToGrow(): boolean {
    if (this.totals === undefined || this.size > this.main.length * HIGHEST_LOAD) return true;
    return this.context.hasRoomFor(bucketCountFor(this.size + 1));
  }

  private resize(entries: number): void {
    this.target = new Int32Array(bucketCountFor(entries));
    this.rehashIndex = 0;
    this.context.work.resizes++;
    if (this.totals) this.totals.bucketCount += this.target.length;
    this.context.trace?.({ kind: 'resize-begun', dict: this });
    this.finishRehashIfDone();
  }

  /** The key's own bucket is about to be read anyway, so moving that one is the cheapest step to take. */
  private stepFor(hash: number): void {
    const bucket = hash & (this.main.length - 1);
    if (this.main[bucket] === NO_ENTRY || !this.context.resizing) {
      this.rehash(1);
    } else {
      this.moveBucket(bucket);
      this.finishRehashIfDone();
    }
  }

  private moveBucket(bucket: number): void {
    const { store, target } = this;
    let moved = 0;
    for (let entry = this.main[bucket]; entry !== NO_ENTRY; moved++) {
      const next = store.next(entry);
      const destination = store.hash(entry) & (target.length - 1);
      store.setNext(entry, target[destination]);
      target[destination] = entry;
      this.context.trace?.({ kind: 'entry-moved', dict: this, entry, bucket: destination });
      entry = next;
    }
    this.main[bucket] = NO_ENTRY;
    this.mainSize -= moved;
    this.context.work.bucketsMoved++;
    this.context.work.entriesMoved += moved;
    this.context.trace?.({ kind: 'bucket-moved', dict: this, bucket });
  }

  private finishRehashIfDone(): void {
    if (this.mainSize > 0) return;
    if (this.totals) this.totals.bucketCount -= this.main.length;
    this.main = this.target;
    this.mainSize = this.size;
    this.target = NO_BUCKETS;
    this.rehashIndex = NOT_REHASHING;
    this.context.trace?.({ kind: 'resize-finished', dict: this });
  }
}
