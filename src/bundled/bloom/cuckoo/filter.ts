// A cuckoo filter: Fan, Andersen, Kaminsky and Mitzenmacher (2014).
//
// An item is kept as a fingerprint of one byte, in either of two buckets. Each bucket can be worked out from the other
// and the fingerprint, so a fingerprint can be moved to make room without knowing its item. When no room can be made,
// another table is added. Two items with one fingerprint and bucket look alike, which is a false positive.
import type { Bytes } from '../../../base/bytes.js';
import { murmur64 } from '../../../base/murmur.js';
import { checkSize } from '../limits.js';
import { oneMore } from '../stored.js';

const EMPTY = 0;
/** Spreads a fingerprint over all the bits of a bucket's number. */
const SPREAD = 0x5bd1e995;
/** Once this share of the items has been deleted, the newer tables are emptied into the older. */
const DELETES_BEFORE_COMPACTING = 0.1;
/** What Redis counts for its own structures. */
const FILTER_BYTES = 40;
const TABLE_BYTES = 16;
/** Redis counts them in 16 bits. */
export const MOST_TABLES = 65_535;

export interface CuckooShape {
  /** In the first table. It is a power of two, so the low bits of a hash pick the bucket in any table. */
  readonly buckets: number;
  readonly bucketSize: number;
  readonly maxIterations: number;
  /** How many times larger each table is than the one before: a power of two, or 0 for no more tables. */
  readonly expansion: number;
}

interface Probe {
  readonly fingerprint: number;
  readonly hash: number;
}

function probeFor(item: Bytes): Probe {
  const hash = murmur64(item, 0n);
  return { fingerprint: Number(hash % 255n) + 1, hash: Number(BigInt.asIntN(32, hash)) };
}

function otherHash({ fingerprint, hash }: Probe): number {
  return hash ^ Math.imul(fingerprint, SPREAD);
}

export function powerOfTwoFrom(value: number): number {
  return value <= 1 ? value : 2 ** (32 - Math.clz32(value - 1));
}

export function tableLength({ buckets, bucketSize, expansion }: CuckooShape, index: number): number {
  return buckets * bucketSize * expansion ** index;
}

export function sizeWith(shape: CuckooShape, tables: number): number {
  const { expansion } = shape;
  const firstTables = expansion === 1 ? tables : (expansion ** tables - 1) / (expansion - 1);
  return FILTER_BYTES + TABLE_BYTES * tables + tableLength(shape, 0) * firstTables;
}

export class CuckooFilter {
  readonly shape: CuckooShape;
  /** The oldest first. */
  readonly tables: Uint8Array[];
  items: number;
  /** Since the last compaction. */
  deletes: number;

  constructor(shape: CuckooShape, tables: Uint8Array[], items = 0, deletes = 0) {
    this.shape = shape;
    this.tables = tables;
    this.items = items;
    this.deletes = deletes;
  }

  static create(shape: CuckooShape): CuckooFilter {
    const filter = new CuckooFilter(shape, []);
    filter.addTable();
    return filter;
  }

  get size(): number {
    return sizeWith(this.shape, this.tables.length);
  }

  has(item: Bytes): boolean {
    const probe = probeFor(item);
    return this.tables.some((table) => this.find(table, probe, probe.fingerprint) >= 0);
  }

  count(item: Bytes): number {
    const probe = probeFor(item);
    let count = 0;
    for (const table of this.tables) {
      for (const start of new Set([this.startOf(table, probe.hash), this.startOf(table, otherHash(probe))])) {
        for (let slot = 0; slot < this.shape.bucketSize; slot++) if (table[start + slot] === probe.fingerprint) count++;
      }
    }
    return count;
  }

  /** False if the filter is full. It throws if a new table would pass the size limit. Either way nothing changes. */
  add(item: Bytes): boolean {
    const probe = probeFor(item);
    const isPlaced =
      this.tables.findLast((table) => this.place(table, probe)) !== undefined ||
      this.kickInto(this.tables.at(-1)!, probe);
    if (!isPlaced) {
      if (this.shape.expansion === 0 || this.tables.length === MOST_TABLES) return false;
      this.place(this.addTable(), probe);
    }
    this.items = oneMore(this.items);
    return true;
  }

  delete(item: Bytes): boolean {
    const probe = probeFor(item);
    // The newest table is the largest, so a match there is the least likely to be another item's.
    const table = this.tables.findLast((each) => this.find(each, probe, probe.fingerprint) >= 0);
    if (table === undefined) return false;
    table[this.find(table, probe, probe.fingerprint)] = EMPTY;
    // A loaded header may have counted too few.
    this.items = Math.max(0, this.items - 1);
    this.deletes = oneMore(this.deletes);
    if (this.tables.length > 1 && this.deletes > this.items * DELETES_BEFORE_COMPACTING) this.compact('newest');
    return true;
  }

  /** Moves fingerprints to older tables, and drops the tables at the end that this empties. */
  compact(reach: 'newest' | 'all'): void {
    for (let index = this.tables.length - 1; index > 0; index--) {
      const isEmptied = this.drain(index);
      if (isEmptied && index === this.tables.length - 1) this.tables.pop();
      if (!isEmptied && reach === 'newest') break;
    }
    this.deletes = 0;
  }

  copy(): CuckooFilter {
    const tables = this.tables.map((table) => table.slice());
    return new CuckooFilter(this.shape, tables, this.items, this.deletes);
  }

  private addTable(): Uint8Array {
    checkSize(sizeWith(this.shape, this.tables.length + 1));
    const table = new Uint8Array(tableLength(this.shape, this.tables.length));
    this.tables.push(table);
    return table;
  }

  private startOf(table: Uint8Array, hash: number): number {
    const { bucketSize } = this.shape;
    return (hash & (table.length / bucketSize - 1)) * bucketSize;
  }

  private findInBucket(table: Uint8Array, hash: number, wanted: number): number {
    const start = this.startOf(table, hash);
    for (let at = start; at < start + this.shape.bucketSize; at++) if (table[at] === wanted) return at;
    return -1;
  }

  /** The first slot in either of a probe's buckets that holds `wanted`, or -1. */
  private find(table: Uint8Array, probe: Probe, wanted: number): number {
    const at = this.findInBucket(table, probe.hash, wanted);
    return at >= 0 ? at : this.findInBucket(table, otherHash(probe), wanted);
  }

  private place(table: Uint8Array, probe: Probe): boolean {
    const at = this.find(table, probe, EMPTY);
    if (at >= 0) table[at] = probe.fingerprint;
    return at >= 0;
  }

  /**
   * Takes an occupied slot, sends its fingerprint to its other bucket, and so on. The paper picks slots by chance;
   * taking them in turn lets a replica make the same moves.
   */
  private kickInto(table: Uint8Array, probe: Probe): boolean {
    const { bucketSize, maxIterations } = this.shape;
    const taken: [at: number, fingerprint: number][] = [];
    let { fingerprint, hash } = probe;
    for (let kick = 0; kick < maxIterations; kick++) {
      const at = this.startOf(table, hash) + (kick % bucketSize);
      taken.push([at, table[at]]);
      [table[at], fingerprint] = [fingerprint, table[at]];
      hash = otherHash({ fingerprint, hash });
      const free = this.findInBucket(table, hash, EMPTY);
      if (free >= 0) {
        table[free] = fingerprint;
        return true;
      }
    }
    // The fingerprint in hand would be lost, so every move is undone.
    for (const [at, original] of taken.reverse()) table[at] = original;
    return false;
  }

  /** True if all of a table's fingerprints have found room in older ones. */
  private drain(index: number): boolean {
    const table = this.tables[index];
    const older = this.tables.slice(0, index);
    let isEmptied = true;
    for (let at = 0; at < table.length; at++) {
      if (table[at] === EMPTY) continue;
      // A bucket's number is the low bits of a hash, and an older table needs no more of them.
      const probe = { fingerprint: table[at], hash: Math.floor(at / this.shape.bucketSize) };
      if (older.some((each) => this.place(each, probe))) table[at] = EMPTY;
      else isEmptied = false;
    }
    return isEmptied;
  }
}
