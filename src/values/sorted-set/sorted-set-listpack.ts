import { type Bytes, detach, spliced } from '../../base/bytes.js';
import { formatDouble, shortFractionLength } from '../../base/doubles.js';
import {
  contentsAt,
  elementAt,
  findElement,
  isTextAt,
  offsetAfter,
  offsetBefore,
  offsetOfIndex,
  packElement,
  packInteger,
  pairAfter,
  pairsBefore,
  TAG,
  wordAt,
} from '../../base/listpack-elements.js';
import type { EntryVisitor } from '../../structures/skiplist.js';
import { areFewOfMany } from '../list-pack.js';
import { EMPTY_LISTPACK_BYTES, listpackEntryBytes } from '../memory.js';
import type { EntryTest, ScoreChange, ScoredMember, SortedSetForm } from './sorted-set-form.js';

// A whole score is packed as an integer, as in Redis. Any other Redis packs as text, which it parses at each comparison.
// That would be slow here, so such a score is the eight bytes of its double.

const double = new DataView(new ArrayBuffer(8));
const PACKED_DOUBLE_BYTES = 10;
/** A search looks at one entry in this many, until it has gone too far. */
const STRIDE = 8;
/** No byte is this high. */
const AFTER_EVERY_MEMBER = '\u0100';

function isWhole(score: number): boolean {
  return Number.isSafeInteger(score) && !Object.is(score, -0);
}

function packScore(score: number): Bytes {
  if (isWhole(score)) return packInteger(score);
  double.setFloat64(0, score, true);
  const byte = (index: number): number => double.getUint8(index);
  // biome-ignore format: a tag, eight bytes and a size
  return String.fromCharCode(
    TAG.string6 | 8, byte(0), byte(1), byte(2), byte(3), byte(4), byte(5), byte(6), byte(7), PACKED_DOUBLE_BYTES - 1,
  );
}

function scoreAt(packed: Bytes, offset: number): number {
  if (!isTextAt(packed, offset)) return contentsAt(packed, offset) as number;
  double.setInt32(0, wordAt(packed, offset + 1, 4), true);
  double.setInt32(4, wordAt(packed, offset + 5, 4), true);
  return double.getFloat64(0, true);
}

/** Integers have no negative zero. A dump of Redis 6 may hold one. */
function storedScore(score: number, keepsSign: boolean): number {
  return score === 0 && !keepsSign ? 0 : score;
}

/** Whether the entry at `offset` sorts before this member and score. Only a tie unpacks its member. */
function isBefore(packed: Bytes, offset: number, member: Bytes, score: number): boolean {
  const own = scoreAt(packed, offsetAfter(packed, offset));
  return own < score || (own === score && elementAt(packed, offset) < member);
}

/**
 * Passes the entries from offset `start` up to `end` that sort before this member and score.
 * Stepping over an entry costs far less than reading it, so this takes long strides first and then single steps.
 */
function seek(
  packed: Bytes,
  start: number,
  end: number,
  member: Bytes,
  score: number,
): { offset: number; passed: number } {
  let offset = start;
  let passed = 0;
  for (;;) {
    let ahead = offset;
    for (let i = 0; i < STRIDE && ahead < end; i++) ahead = pairAfter(packed, ahead);
    if (ahead === end || !isBefore(packed, ahead, member, score)) break;
    offset = ahead;
    passed += STRIDE;
  }
  for (; offset < end && isBefore(packed, offset, member, score); passed++) offset = pairAfter(packed, offset);
  return { offset, passed };
}

/** How many bytes more Redis takes for the score: its text against our eight. */
function extraBytesOf(score: number): number {
  if (isWhole(score)) return 0;
  const length = shortFractionLength(score);
  return length === undefined
    ? listpackEntryBytes(formatDouble(score)) - PACKED_DOUBLE_BYTES
    : length - double.byteLength;
}

/** A small sorted set: members and scores in turn, in order, in one listpack. Every search is a walk. */
export class ListpackSortedSet implements SortedSetForm {
  memberCount = 0;
  private packed: Bytes = '';
  private extraBytes = 0;

  /** The entries must be distinct and in order. */
  static of(entries: readonly ScoredMember[], keepsSign: boolean): ListpackSortedSet {
    const set = new ListpackSortedSet();
    set.packed = entries.map(({ member, score }) => set.counted(member, storedScore(score, keepsSign))).join('');
    return set;
  }

  get bytes(): number {
    return EMPTY_LISTPACK_BYTES + this.packed.length + this.extraBytes;
  }

  score(member: Bytes): number | undefined {
    const offset = this.findPair(member);
    return offset < 0 ? undefined : scoreAt(this.packed, offsetAfter(this.packed, offset));
  }

  rank(member: Bytes): number | undefined {
    const offset = this.findPair(member);
    return offset < 0 ? undefined : pairsBefore(this.packed, offset);
  }

  add(member: Bytes, score: number, keepsSign = false): void {
    const { packed } = this;
    // Scores are often times, so a new member often goes last.
    const goesLast = this.memberCount === 0 || isBefore(packed, this.offsetOf(this.memberCount - 1), member, score);
    const offset = goesLast ? packed.length : seek(packed, 0, packed.length, member, score).offset;
    this.packed = spliced(packed, offset, offset, this.counted(member, storedScore(score, keepsSign)));
  }

  rescore(member: Bytes, change: ScoreChange, keepsSign = false): number | undefined {
    const { packed } = this;
    const start = this.findPair(member);
    if (start < 0) return undefined;
    const scoreOffset = offsetAfter(packed, start);
    const previous = scoreAt(packed, scoreOffset);
    const score = change(previous);
    if (score === previous) return previous;
    const end = offsetAfter(packed, scoreOffset);
    const stored = storedScore(score, keepsSign);
    const entry = packed.slice(start, scoreOffset) + packScore(stored);
    // One edit moves the entry: it changes places with those that it overtakes.
    if (score > previous) {
      const { offset } = seek(packed, end, packed.length, member, score);
      this.packed = spliced(packed, start, offset, packed.slice(end, offset) + entry);
    } else {
      const { offset } = seek(packed, 0, start, member, score);
      this.packed = spliced(packed, offset, end, entry + packed.slice(offset, start));
    }
    this.extraBytes += extraBytesOf(stored) - extraBytesOf(previous);
    return previous;
  }

  delete(member: Bytes): boolean {
    const offset = this.findPair(member);
    if (offset >= 0) this.deleteAt(offset, 1);
    return offset >= 0;
  }

  deleteRange(start: number, end: number): void {
    if (start < end) this.deleteAt(this.offsetOf(start), end - start);
  }

  visitRange(start: number, end: number, reverse: boolean, visit: EntryVisitor): void {
    let left = end - start;
    if (left <= 0) return;
    const visits: EntryTest = (member, score) => {
      visit(member, score);
      return --left > 0;
    };
    if (reverse) this.skipBackward(end, visits);
    else this.skipForward(start, visits);
  }

  members(start: number, end: number, reverse: boolean): Bytes[] {
    const { packed } = this;
    const members: Bytes[] = [];
    for (let rank = start, offset = this.offsetOf(start); rank < end; rank++, offset = pairAfter(packed, offset)) {
      members.push(elementAt(packed, offset));
    }
    if (reverse) members.reverse();
    return areFewOfMany(members.length, this.memberCount) ? members.map(detach) : members;
  }

  countBelow(limit: number, orEqual: boolean): number {
    const { packed } = this;
    return seek(packed, 0, packed.length, orEqual ? AFTER_EVERY_MEMBER : '', limit).passed;
  }

  skipForward(from: number, skips: EntryTest): number {
    const { packed, memberCount } = this;
    let rank = from;
    for (let offset = this.offsetOf(from); rank < memberCount; rank++) {
      const scoreOffset = offsetAfter(packed, offset);
      if (!skips(elementAt(packed, offset), scoreAt(packed, scoreOffset))) break;
      offset = offsetAfter(packed, scoreOffset);
    }
    return rank;
  }

  skipBackward(from: number, skips: EntryTest): number {
    const { packed } = this;
    let rank = from;
    for (let offset = this.offsetOf(from); rank > 0; rank--) {
      const scoreOffset = offsetBefore(packed, offset);
      offset = offsetBefore(packed, scoreOffset);
      if (!skips(elementAt(packed, offset), scoreAt(packed, scoreOffset))) break;
    }
    return rank;
  }

  clone(): ListpackSortedSet {
    const copy = new ListpackSortedSet();
    copy.memberCount = this.memberCount;
    copy.packed = this.packed;
    copy.extraBytes = this.extraBytes;
    return copy;
  }

  private findPair(member: Bytes): number {
    return findElement(this.packed, member, 0, true);
  }

  private offsetOf(rank: number): number {
    return offsetOfIndex(this.packed, 2 * this.memberCount, 2 * rank);
  }

  /** Counts a new entry in, and gives its bytes. */
  private counted(member: Bytes, score: number): Bytes {
    this.memberCount++;
    this.extraBytes += extraBytesOf(score);
    return packElement(member) + packScore(score);
  }

  private deleteAt(offset: number, count: number): void {
    const { packed } = this;
    let end = offset;
    for (let i = 0; i < count; i++) {
      const scoreOffset = offsetAfter(packed, end);
      this.extraBytes -= extraBytesOf(scoreAt(packed, scoreOffset));
      end = offsetAfter(packed, scoreOffset);
    }
    this.packed = spliced(packed, offset, end, '');
    this.memberCount -= count;
  }
}
