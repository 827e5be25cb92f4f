import { type Bytes, detach } from '../../base/bytes.js';
import { ITEM_BYTES } from '../../base/heap.js';
import type { HashTable } from '../../structures/hash-table.js';
import { type EntryVisitor, type Skiplist, type SkiplistNode, sortsBefore } from '../../structures/skiplist.js';
import { Collection } from '../collection.js';
import type { ValueContext } from '../context.js';
import { areFewOfMany, MOST_LISTPACK_BYTES } from '../list-pack.js';
import { allocationSize, MEAN_LINK_BYTES, REPORTED_LINK_BYTES } from '../memory.js';
import type { EntryTest, ScoreChange, ScoredMember, SortedSetForm } from './sorted-set-form.js';
import { ListpackSortedSet } from './sorted-set-listpack.js';
import { SkiplistSortedSet } from './sorted-set-skiplist.js';

export type { ScoredMember };

/**
 * Distinct members in order of score, and bytewise among equal scores. It starts as a listpack and becomes a skiplist
 * for good once it outgrows that. Ranks count from 0, and a range of them leaves out its `end`.
 */
export class SortedSetValue extends Collection {
  private form: SortedSetForm = new ListpackSortedSet();

  /** A set of these entries, in the encoding that suits them all. */
  static of(entries: readonly ScoredMember[], context: ValueContext): SortedSetValue {
    const set = new SortedSetValue();
    const longest = entries.reduce((length, { member }) => Math.max(length, member.length), 0);
    const bytes = entries.reduce((total, { member }) => total + member.length, 0);
    set.reserve(entries.length, context, longest, bytes);
    set.fill(entries, context.dialect?.packsNegativeZero);
    return set;
  }

  get type(): 'zset' {
    return 'zset';
  }

  get eventClass(): 'zset' {
    return 'zset';
  }

  get heapBytesOfCopy(): number {
    return this.size * ITEM_BYTES.record;
  }

  get encoding(): 'listpack' | 'skiplist' {
    return this.form instanceof SkiplistSortedSet ? 'skiplist' : 'listpack';
  }

  get size(): number {
    return this.form.memberCount;
  }

  get bytes(): number {
    return this.form.bytes;
  }

  get allocatedBytes(): number {
    if (!(this.form instanceof SkiplistSortedSet)) return allocationSize(this.bytes);
    return this.bytes - this.size * (REPORTED_LINK_BYTES - MEAN_LINK_BYTES);
  }

  get freeEffort(): number {
    return this.form instanceof SkiplistSortedSet ? this.size : 1;
  }

  override get table(): HashTable<SkiplistNode> | undefined {
    return this.form instanceof SkiplistSortedSet ? this.form.table : undefined;
  }

  get skiplist(): Skiplist | undefined {
    return this.form instanceof SkiplistSortedSet ? this.form.list : undefined;
  }

  score(member: Bytes): number | undefined {
    return this.form.score(member);
  }

  rank(member: Bytes): number | undefined {
    return this.form.rank(member);
  }

  /** Leaves the listpack now if it could not hold `size` members, one of `memberLength` bytes, or `addedBytes` more. */
  reserve(size: number, context: ValueContext, memberLength = 0, addedBytes: number = memberLength): void {
    if (this.form instanceof SkiplistSortedSet) return;
    const { settings } = context;
    const isTooMany = size > settings['zset-max-listpack-entries'];
    const isTooLong =
      memberLength > settings['zset-max-listpack-value'] || this.bytes + addedBytes > MOST_LISTPACK_BYTES;
    if (!isTooMany && !isTooLong) return;
    context.trace?.({ kind: 'conversion-begun', value: this, cause: isTooMany ? 'size' : 'length' });
    const skiplist = new SkiplistSortedSet(context);
    skiplist.table.reserve(size);
    for (const { member, score } of this.entries()) skiplist.add(member, score);
    this.form = skiplist;
    context.trace?.({ kind: 'conversion-finished', value: this });
  }

  /** Adds the member or changes its score, which must not be NaN. Returns true if the member is new. */
  set(member: Bytes, score: number, context: ValueContext): boolean {
    const isNew = this.rescore(member, () => score, context) === undefined;
    if (isNew) this.insert(member, score, context);
    return isNew;
  }

  /** Adds a member that is known to be absent. */
  insert(member: Bytes, score: number, context: ValueContext): void {
    this.reserve(this.size + 1, context, member.length);
    this.form.add(member, score, context.dialect?.packsNegativeZero);
  }

  /** Fills an empty set, whose encoding stays however long the members are. A repeated member gets its last score. */
  fill(entries: readonly ScoredMember[], keepsSign = false): void {
    const { form } = this;
    if (form instanceof ListpackSortedSet) {
      // Sorted first, since a search for each member's place would take quadratic time.
      const distinct = [...new Map(entries.map((entry) => [entry.member, entry])).values()];
      distinct.sort((a, b) => (sortsBefore(a.member, a.score, b.member, b.score) ? -1 : 1));
      this.form = ListpackSortedSet.of(distinct, keepsSign);
      return;
    }
    for (const { member, score } of entries) {
      if (form.rescore(member, () => score) === undefined) form.add(member, score);
    }
  }

  /** Changes a member's score. Returns the score that it had, or undefined if there is no such member. */
  rescore(member: Bytes, change: ScoreChange, context?: ValueContext): number | undefined {
    return this.form.rescore(member, change, context?.dialect?.packsNegativeZero);
  }

  delete(member: Bytes): boolean {
    return this.form.delete(member);
  }

  deleteRange(start: number, end: number): void {
    this.form.deleteRange(start, end);
  }

  /** Visits every entry in order. */
  forEach(visit: EntryVisitor): void {
    this.form.visitRange(0, this.size, false, visit);
  }

  /** The entries of a range of ranks, from the highest down if `reverse`. */
  entries(start = 0, end: number = this.size, reverse = false): ScoredMember[] {
    const entries: ScoredMember[] = [];
    const copies = this.form instanceof ListpackSortedSet && areFewOfMany(end - start, this.size);
    this.form.visitRange(start, end, reverse, (member, score) => {
      entries.push({ member: copies ? detach(member) : member, score });
    });
    return entries;
  }

  /** Like `entries`, without the scores. */
  members(start: number, end: number, reverse: boolean): Bytes[] {
    return start < end ? this.form.members(start, end, reverse) : [];
  }

  /** How many members have a score below `limit`, or else up to and including it. */
  countBelow(limit: number, orEqual = false): number {
    return this.form.countBelow(limit, orEqual);
  }

  /** The first rank from `from` on that `skips` does not hold for. It must hold for the lowest entries only. */
  skipForward(from: number, skips: EntryTest): number {
    return this.form.skipForward(from, skips);
  }

  /** Where the run that `skips` holds for, and that ends at `from`, starts. It must hold for the highest entries only. */
  skipBackward(from: number, skips: EntryTest): number {
    return this.form.skipBackward(from, skips);
  }

  clone(context: ValueContext): SortedSetValue {
    const copy = new SortedSetValue();
    copy.form = this.form.clone(context);
    return copy;
  }

  release(limit: number): number {
    return this.form instanceof SkiplistSortedSet ? this.form.release(limit) : 0;
  }
}
