import type { Bytes } from '../../base/bytes.js';
import type { EntryVisitor } from '../../structures/skiplist.js';
import type { ValueContext } from '../context.js';

export interface ScoredMember {
  readonly member: Bytes;
  readonly score: number;
}

/** Gives a member's new score, which must not be NaN, from its present one. */
export type ScoreChange = (current: number) => number;

export type EntryTest = (member: Bytes, score: number) => boolean;

/** What both encodings of a sorted set can do. Ranks count from 0, and a range of them leaves out its `end`. */
export interface SortedSetForm {
  readonly memberCount: number;
  readonly bytes: number;
  score(member: Bytes): number | undefined;
  rank(member: Bytes): number | undefined;
  /** Adds a member that is known to be absent. A listpack turns -0 into 0, unless `keepsSign`. */
  add(member: Bytes, score: number, keepsSign?: boolean): void;
  /** Finds a member and changes its score, in one search. Returns the score that it had, or undefined if it is absent. */
  rescore(member: Bytes, change: ScoreChange, keepsSign?: boolean): number | undefined;
  delete(member: Bytes): boolean;
  deleteRange(start: number, end: number): void;
  visitRange(start: number, end: number, reverse: boolean, visit: EntryVisitor): void;
  /** Like `visitRange`, for those who need no scores. */
  members(start: number, end: number, reverse: boolean): Bytes[];
  /** How many members have a score below `limit`, or else up to and including it. */
  countBelow(limit: number, orEqual: boolean): number;
  skipForward(from: number, skips: EntryTest): number;
  skipBackward(from: number, skips: EntryTest): number;
  clone(context: ValueContext): SortedSetForm;
}
