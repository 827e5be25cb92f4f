import type { Bytes } from '../../base/bytes.js';
import { Random } from '../../base/random.js';
import { HashTable } from '../../structures/hash-table.js';
import { type EntryVisitor, Skiplist, type SkiplistNode } from '../../structures/skiplist.js';
import type { ValueContext } from '../context.js';
import { allocationSize, POINTER_BYTES, REPORTED_LINK_BYTES, stringBytes } from '../memory.js';
import type { EntryTest, ScoreChange, SortedSetForm } from './sorted-set-form.js';

/** The headers of the table and the list, and a head node with every lane. */
const FIXED_BYTES = 760;
/** A node with a ground link only. Its member shares the allocation. */
const NODE_BYTES = 32;
/** A node has a third of a 16-byte express lane on average. */
const LANE_BYTES = 5;

function entryBytes(member: Bytes): number {
  return allocationSize(NODE_BYTES + stringBytes(member.length)) + LANE_BYTES + REPORTED_LINK_BYTES;
}

/** A large sorted set: a skiplist keeps the order, and a hash table finds a member's node in one step. */
export class SkiplistSortedSet implements SortedSetForm {
  table: HashTable<SkiplistNode>;
  readonly list: Skiplist;
  private entriesBytes = 0;

  constructor(context: ValueContext) {
    this.table = new HashTable(context.dicts);
    // A generator of its own, so that copying a set for a snapshot shifts nobody's random picks.
    this.list = new Skiplist(new Random(context.dicts.hashSeed, 'sampling'), context.dicts);
  }

  get memberCount(): number {
    return this.table.size;
  }

  get bytes(): number {
    return FIXED_BYTES + this.table.bucketCount * POINTER_BYTES + this.entriesBytes;
  }

  score(member: Bytes): number | undefined {
    return this.table.get(member)?.score;
  }

  rank(member: Bytes): number | undefined {
    const node = this.table.get(member);
    return node && this.list.rankOf(node);
  }

  add(member: Bytes, score: number): void {
    this.table.insert(member, this.list.insert(member, score), this.table.hash(member));
    this.entriesBytes += entryBytes(member);
  }

  rescore(member: Bytes, change: ScoreChange): number | undefined {
    const node = this.table.get(member);
    if (node === undefined) return undefined;
    const previous = node.score;
    const score = change(previous);
    if (score !== previous) this.list.rescore(node, score);
    return previous;
  }

  delete(member: Bytes): boolean {
    const node = this.table.peek(member);
    if (node === undefined) return false;
    this.list.remove(node);
    this.forget(member);
    return true;
  }

  deleteRange(start: number, end: number): void {
    this.list.removeRange(start, end, (member) => this.forget(member));
  }

  visitRange(start: number, end: number, reverse: boolean, visit: EntryVisitor): void {
    if (start >= end) return;
    let node = this.list.at(reverse ? end - 1 : start);
    for (let left = end - start; left > 0; left--) {
      visit(node.member, node.score);
      node = (reverse ? node.previous : node.next)!;
    }
  }

  members(start: number, end: number, reverse: boolean): Bytes[] {
    const members: Bytes[] = [];
    this.visitRange(start, end, reverse, (member) => void members.push(member));
    return members;
  }

  countBelow(limit: number, orEqual: boolean): number {
    return this.list.countWhile((_, score) => score < limit || (orEqual && score === limit));
  }

  skipForward(from: number, skips: EntryTest): number {
    return Math.max(from, this.list.countWhile(skips));
  }

  skipBackward(from: number, skips: EntryTest): number {
    const firstSkipped = this.list.countWhile((member, score) => !skips(member, score));
    return Math.min(from, firstSkipped);
  }

  clone(context: ValueContext): SkiplistSortedSet {
    const copy = new SkiplistSortedSet(context);
    copy.table = this.table.clone(context.dicts, (node) => copy.list.insert(node.member, node.score));
    copy.entriesBytes = this.entriesBytes;
    return copy;
  }

  /** Nothing reads the order of a set that is being released, so the list needs no mending. */
  release(limit: number): number {
    return this.table.dismantle(limit, (member) => {
      this.entriesBytes -= entryBytes(member);
    });
  }

  private forget(member: Bytes): void {
    this.table.delete(member);
    this.entriesBytes -= entryBytes(member);
  }
}
