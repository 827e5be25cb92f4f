import { reverseBits } from '../structures/cursor.js';
import { type AnyDict, smallerTable } from './chains.js';
import type { CursorOrder } from './events.js';
import { addKey, emptyKeyList } from './labels.js';
import type { ScanView } from './views/types.js';

const CELLS = 64;

/** What one scan has met so far. The engine remembers nothing of a scan, so the lab keeps the tally. */
export class ScanProgress {
  isFinished = false;
  /** True between a step's first bucket and its end. */
  isInStep = false;
  private readonly dict: AnyDict;
  private readonly order: CursorOrder;
  private readonly isFromStart: boolean;
  private cursor: number;
  private readonly coverage = new Float64Array(CELLS);
  private readonly met = new Set<string>();
  /** No scan promises to meet a key that came after it began. */
  private readonly latecomers = new Set<string>();
  private readonly duplicates = emptyKeyList();
  private readonly missed = emptyKeyList();

  constructor(dict: AnyDict, order: CursorOrder, cursor: number) {
    this.dict = dict;
    this.order = order;
    this.cursor = cursor;
    this.isFromStart = cursor === 0;
  }

  /** Returns those of the bucket's keys that were met before. */
  visited(table: Int32Array, cursor: number, keys: string[]): string[] {
    // A step's later buckets lie within the stretch of its first, or for a counting cursor overlap it.
    if (!this.isInStep) {
      this.cursor = cursor;
      this.cover(cursor & (table.length - 1), table.length);
    }
    this.isInStep = true;
    const again = keys.filter((key) => this.met.has(key));
    for (const key of again) addKey(this.duplicates, key);
    for (const key of keys) this.met.add(key);
    return again;
  }

  stepped(next: number): void {
    this.isInStep = false;
    this.cursor = next;
    this.isFinished = next === 0;
    if (!this.isFinished || !this.isFromStart) return;
    this.dict.forEach((_, key) => {
      if (!this.met.has(key) && !this.latecomers.has(key)) addKey(this.missed, key);
    });
  }

  added(key: string): void {
    if (!this.isFinished) this.latecomers.add(key);
  }

  view(): ScanView {
    return {
      order: this.order,
      cursor: this.cursor,
      bits: Math.log2(smallerTable(this.dict).length),
      isFinished: this.isFinished,
      coverage: Array.from(this.coverage),
      met: this.met.size,
      duplicates: { ...this.duplicates, keys: [...this.duplicates.keys] },
      missed: { ...this.missed, keys: [...this.missed.keys] },
    };
  }

  private cover(bucket: number, bucketCount: number): void {
    const first = Math.floor(((reverseBits(bucket) >>> 0) / 2 ** 32) * CELLS);
    const width = CELLS / bucketCount;
    for (let cell = first; cell < first + width; cell++) this.coverage[cell] += Math.min(1, width);
  }
}
