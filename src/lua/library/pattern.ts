import { type Bytes, beforeNul, bytesToArray } from '../../base/bytes.js';
import { checkDepth, extracted, spend } from '../runtime/budget.js';
import { errorHere } from '../runtime/stack.js';
import type { Value } from '../runtime/values.js';

export const NO_MATCH = -1;
const UNFINISHED = -1;
const POSITION = -2;
const MOST_CAPTURES = 32;
/** Reading an item of the pattern is a step, and so is testing a character. A set such as `[a-z]` adds to both. */
const SET_BYTES_PER_STEP = 3;
const BYTES_PER_BACK_REFERENCE_STEP = 16;

// The matcher works on character codes, since comparing strings of one character takes several times as long.
const [OPEN, CLOSE, DOLLAR, PERCENT, DOT, SET_OPEN, SET_CLOSE, CARET] = bytesToArray('()$%.[]^');
const [OPTIONAL, ANY, SOME, DASH, BALANCE, FRONTIER, ZERO, NINE] = bytesToArray('?*+-bf09');
const charCodeAt = String.prototype.charCodeAt;

/** -1 outside the text. */
function codeAt(text: Bytes, at: number): number {
  return at >= 0 && at < text.length ? charCodeAt.call(text, at) : -1;
}

/** By the code of a class's letter: 1 for each byte in the class. */
const CLASSES: (Uint8Array | undefined)[] = Array.from({ length: 256 });
for (const [letter, members] of Object.entries({
  a: /[A-Za-z]/,
  c: /[\0-\x1f\x7f]/,
  d: /\d/,
  l: /[a-z]/,
  p: /[!-/:-@[-`{-~]/,
  s: /[ \t-\r]/,
  u: /[A-Z]/,
  w: /[A-Za-z\d]/,
  x: /[A-Fa-f\d]/,
  z: /\0/,
})) {
  const flags = Uint8Array.from({ length: 256 }, (_, code) => Number(members.test(String.fromCharCode(code))));
  CLASSES[letter.charCodeAt(0)] = flags;
  CLASSES[letter.toUpperCase().charCodeAt(0)] = flags.map((flag) => 1 - flag);
}

/** Whether `%letter` matches the character. Any letter that names no class stands for itself. */
function inClass(character: number, letter: number): boolean {
  const flags = CLASSES[letter];
  return flags === undefined ? character === letter : flags[character] === 1;
}

/** Matches a Lua pattern by backtracking. It reads the pattern as it goes, so a flaw shows only once it is reached. */
export class Matcher {
  readonly isAnchored: boolean;
  private readonly subject: Bytes;
  private readonly pattern: Bytes;
  private readonly captured: { start: number; length: number }[] = [];
  /** Quantifiers that may yet be backtracked into. */
  private depth = 0;

  constructor(subject: Bytes, pattern: Bytes, mayAnchor = true) {
    spend(pattern.length);
    this.subject = subject;
    this.pattern = beforeNul(pattern);
    this.isAnchored = mayAnchor && pattern[0] === '^';
  }

  /** Where a match that begins at `start` ends, or NO_MATCH. */
  matchAt(start: number): number {
    if (this.captured.length > 0) this.captured.length = 0;
    this.depth = 0;
    return this.match(start, this.isAnchored ? 1 : 0);
  }

  /** The start and end of the first match from `from` on. */
  search(from: number): [start: number, end: number] | undefined {
    for (let start = from; start <= this.subject.length; start++) {
      const end = this.matchAt(start);
      if (end !== NO_MATCH) return [start, end];
      if (this.isAnchored) break;
    }
    return undefined;
  }

  /** One capture of the last match. If the pattern has none, the whole match stands for the first. */
  capture(index: number, start: number, end: number): Value {
    if (index === 0 && this.captured.length === 0) return extracted(this.subject.slice(start, end));
    const capture = this.captured[index];
    if (capture === undefined) throw errorHere('invalid capture index');
    if (capture.length === UNFINISHED) throw errorHere('unfinished capture');
    if (capture.length === POSITION) return capture.start + 1;
    return extracted(this.subject.slice(capture.start, capture.start + capture.length));
  }

  explicitCaptures(): Value[] {
    return this.captured.map((_, index) => this.capture(index, 0, 0));
  }

  captures(start: number, end: number): Value[] {
    return this.captured.length === 0 ? [this.capture(0, start, end)] : this.explicitCaptures();
  }

  /** Matches the pattern from position `from` against the subject from `start`. */
  private match(start: number, from: number): number {
    const { pattern } = this;
    let at = start;
    let item = from;
    while (item < pattern.length && at !== NO_MATCH) {
      spend(1);
      const symbol = codeAt(pattern, item);
      const following = codeAt(pattern, item + 1);
      if (symbol === OPEN)
        return following === CLOSE ? this.open(at, item + 2, POSITION) : this.open(at, item + 1, UNFINISHED);
      if (symbol === CLOSE) return this.close(at, item + 1);
      if (symbol === DOLLAR && following < 0) return at === this.subject.length ? at : NO_MATCH;
      if (symbol === PERCENT && following === BALANCE) {
        at = this.balanced(at, pattern[item + 2], pattern[item + 3]);
        item += 4;
      } else if (symbol === PERCENT && following === FRONTIER) {
        if (pattern[item + 2] !== '[') throw errorHere("missing '[' after '%f' in pattern");
        const end = this.itemEnd(item + 2);
        if (!this.isFrontier(at, item + 2, end - 1)) return NO_MATCH;
        item = end;
      } else if (symbol === PERCENT && following >= ZERO && following <= NINE) {
        at = this.backReference(at, following - ZERO - 1);
        item += 2;
      } else {
        const end = this.itemEnd(item);
        const next = codeAt(pattern, end);
        if (next === OPTIONAL || next === ANY || next === SOME || next === DASH) {
          checkDepth(++this.depth);
          const result = this.repeat(at, item, end);
          this.depth--;
          return result;
        }
        at = this.accepts(at, item, end) ? at + 1 : NO_MATCH;
        item = end;
      }
    }
    return at;
  }

  /** Matches an item that has a quantifier at `end`, and then the rest of the pattern. */
  private repeat(start: number, item: number, end: number): number {
    const quantifier = codeAt(this.pattern, end);
    let at = start;
    if (quantifier === DASH) {
      for (; ; at++) {
        const result = this.match(at, end + 1);
        if (result !== NO_MATCH || !this.accepts(at, item, end)) return result;
      }
    }
    const furthest = quantifier === OPTIONAL ? start + 1 : this.subject.length;
    while (at < furthest && this.accepts(at, item, end)) at++;
    for (const nearest = quantifier === SOME ? start + 1 : start; at >= nearest; at--) {
      const result = this.match(at, end + 1);
      if (result !== NO_MATCH) return result;
    }
    return NO_MATCH;
  }

  /** Where the item that matches one character, such as `a`, `%d` or `[a-z]`, ends. */
  private itemEnd(item: number): number {
    const { pattern } = this;
    const symbol = codeAt(pattern, item);
    if (symbol === PERCENT) {
      if (item + 1 === pattern.length) throw errorHere("malformed pattern (ends with '%')");
      return item + 2;
    }
    if (symbol !== SET_OPEN) return item + 1;
    let end = codeAt(pattern, item + 1) === CARET ? item + 2 : item + 1;
    do {
      if (end >= pattern.length) throw errorHere("malformed pattern (missing ']')");
      end += codeAt(pattern, end) === PERCENT ? 2 : 1;
    } while (codeAt(pattern, end) !== SET_CLOSE);
    spend(Math.floor((end - item) / SET_BYTES_PER_STEP));
    return end + 1;
  }

  private accepts(at: number, item: number, end: number): boolean {
    if (at >= this.subject.length) return false;
    spend(1);
    const character = codeAt(this.subject, at);
    const symbol = codeAt(this.pattern, item);
    if (symbol === PERCENT) return inClass(character, codeAt(this.pattern, item + 1));
    return symbol === SET_OPEN ? this.inSet(character, item, end - 1) : symbol === DOT || symbol === character;
  }

  private inSet(character: number, opening: number, closing: number): boolean {
    const { pattern } = this;
    const isNegated = codeAt(pattern, opening + 1) === CARET;
    let found = false;
    let i = opening + (isNegated ? 2 : 1);
    for (; i < closing && !found; i++) {
      const symbol = codeAt(pattern, i);
      if (symbol === PERCENT) found = inClass(character, codeAt(pattern, ++i));
      else if (i + 2 < closing && codeAt(pattern, i + 1) === DASH) {
        i += 2;
        found = symbol <= character && character <= codeAt(pattern, i);
      } else found = symbol === character;
    }
    spend(Math.floor((i - opening) / SET_BYTES_PER_STEP));
    return found !== isNegated;
  }

  /** Whether a run of the set's characters starts here. Each end of the subject counts as a zero byte. */
  private isFrontier(at: number, opening: number, closing: number): boolean {
    const inSet = (position: number): boolean =>
      this.inSet(Math.max(0, codeAt(this.subject, position)), opening, closing);
    return !inSet(at - 1) && inSet(at);
  }

  private balanced(start: number, opener: Bytes, closer: Bytes | undefined): number {
    const { subject } = this;
    if (closer === undefined) throw errorHere('unbalanced pattern');
    if (subject[start] !== opener) return NO_MATCH;
    for (let at = start + 1, depth = 1; at < subject.length; at++) {
      spend(1);
      if (subject[at] === closer) depth--;
      else if (subject[at] === opener) depth++;
      if (depth === 0) return at + 1;
    }
    return NO_MATCH;
  }

  private backReference(at: number, index: number): number {
    const capture = this.captured[index];
    if (capture === undefined || capture.length === UNFINISHED) throw errorHere('invalid capture index');
    if (capture.length === POSITION) return NO_MATCH;
    spend(Math.ceil(capture.length / BYTES_PER_BACK_REFERENCE_STEP));
    const text = this.subject.slice(capture.start, capture.start + capture.length);
    return this.subject.startsWith(text, at) ? at + text.length : NO_MATCH;
  }

  private open(start: number, rest: number, length: number): number {
    if (this.captured.length === MOST_CAPTURES) throw errorHere('too many captures');
    this.captured.push({ start, length });
    const result = this.match(start, rest);
    if (result === NO_MATCH) this.captured.pop();
    return result;
  }

  private close(at: number, rest: number): number {
    let index = this.captured.length - 1;
    while (index >= 0 && this.captured[index].length !== UNFINISHED) index--;
    if (index < 0) throw errorHere('invalid pattern capture');
    const capture = this.captured[index];
    capture.length = at - capture.start;
    const result = this.match(at, rest);
    if (result === NO_MATCH) capture.length = UNFINISHED;
    return result;
  }
}
