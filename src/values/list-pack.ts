import { type Bytes, detach, spliced } from '../base/bytes.js';
import {
  elementAt,
  findElement,
  offsetAfter,
  offsetBefore,
  offsetOfIndex,
  packElement,
} from '../base/listpack-elements.js';
import { EMPTY_LISTPACK_BYTES, listpackEntryBytes } from './memory.js';

/** The head of a list is on the left. */
export type ListEnd = 'left' | 'right';

/** Returns false to end the walk. */
export type ElementVisitor = (element: Bytes, index: number) => boolean;

/** Whatever the settings allow, a listpack stays within half of the longest string. Redis stops at 1 GB. */
export const MOST_LISTPACK_BYTES = 2 ** 28;

/** About what V8 spends on noting one edit of a string. */
const EDIT_BYTES = 128;
const MOST_SLACK_SHARE = 1 / 4;
const MOST_COPIED_ELEMENTS = 8;
const MOST_BYTES_KEPT_ALIVE = 512;

/**
 * An element that is read from a listpack keeps the whole pack alive. That is in proportion for a long listing. A few
 * elements out of many are better copied with `detach`, since the caller may hold them for long.
 */
export function areFewOfMany(count: number, size: number): boolean {
  return count <= MOST_COPIED_ELEMENTS && count < size;
}

/** One element, which keeps little else alive. */
export function loneElementAt(packed: Bytes, offset: number): Bytes {
  const element = elementAt(packed, offset);
  return packed.length > MOST_BYTES_KEPT_ALIVE ? detach(element) : element;
}

/**
 * A short run of elements, packed one after another into a single byte string. It is a small list or set, or one node
 * of a large list. It spends no pointer and no object on an element, which is what makes it small.
 * In return, finding an element means stepping over those before it, and an edit moves those behind it.
 *
 * An index counts elements and an offset counts bytes. `base/listpack-elements.ts` shows the bytes of one element.
 */
export class Listpack {
  /** The number of elements. */
  size = 0;
  /** As in Redis, but for the header and the end mark: a string knows its own length. */
  private packed: Bytes = '';
  /** What V8 holds beside the bytes themselves. See `splice`. */
  private slack = 0;

  constructor(elements?: readonly Bytes[]) {
    if (elements) this.splice(0, 0, elements.map(packElement).join(''), elements.length);
  }

  get bytes(): number {
    return EMPTY_LISTPACK_BYTES + this.packed.length;
  }

  get elements(): Bytes[] {
    const elements: Bytes[] = [];
    this.walk(0, 'right', (element) => elements.push(element) > 0);
    return elements;
  }

  at(index: number): Bytes {
    return loneElementAt(this.packed, this.offsetOf(index));
  }

  includes(element: Bytes): boolean {
    return findElement(this.packed, element, 0, false) >= 0;
  }

  /** Visits the elements from index `start` towards one end. */
  walk(start: number, towards: ListEnd, visit: ElementVisitor): void {
    const { packed, size } = this;
    if (start < 0 || start >= size) return;
    let offset = this.offsetOf(start);
    for (let index = start; visit(elementAt(packed, offset), index); ) {
      index += towards === 'right' ? 1 : -1;
      if (index < 0 || index === size) return;
      offset = towards === 'right' ? offsetAfter(packed, offset) : offsetBefore(packed, offset);
    }
  }

  push(end: ListEnd, element: Bytes): void {
    const offset = end === 'left' ? 0 : this.packed.length;
    this.splice(offset, offset, packElement(element), 1);
  }

  /** Adds all the elements of `other` on the right. */
  append(other: Listpack): void {
    this.splice(this.packed.length, this.packed.length, other.packed, other.size);
  }

  /** There must be an element. */
  pop(end: ListEnd): Bytes {
    const index = end === 'left' ? 0 : this.size - 1;
    const element = this.at(index);
    this.remove(index, 1);
    return element;
  }

  /** Drops `count` elements, which must be there. */
  drop(end: ListEnd, count: number): void {
    this.remove(end === 'left' ? 0 : this.size - count, count);
  }

  /** Removes `count` elements from index `start` on, which must be there. */
  remove(start: number, count: number): void {
    if (count > 0) this.splice(this.offsetOf(start), this.offsetOf(start + count), '', -count);
  }

  /** Like `remove`, but gives the elements, in a listpack of their own. */
  cut(start: number, count: number): Listpack {
    const taken = new Listpack();
    taken.splice(0, 0, this.packed.slice(this.offsetOf(start), this.offsetOf(start + count)), count);
    this.remove(start, count);
    return taken;
  }

  /** Puts `element` on one side of the element at `index`. */
  insert(index: number, side: ListEnd, element: Bytes): void {
    const offset = this.offsetOf(side === 'left' ? index : index + 1);
    this.splice(offset, offset, packElement(element), 1);
  }

  replace(index: number, element: Bytes): void {
    const offset = this.offsetOf(index);
    this.splice(offset, offsetAfter(this.packed, offset), packElement(element), 0);
  }

  /** Removes up to `limit` copies of `element`, those nearest to `from` first. Returns how many. */
  removeEqual(element: Bytes, limit: number, from: ListEnd): number {
    const { packed } = this;
    const bytes = listpackEntryBytes(element);
    const offsets: number[] = [];
    for (let start = 0; offsets.length < limit || from === 'right'; ) {
      const offset = findElement(packed, element, start, false);
      if (offset < 0) break;
      offsets.push(offset);
      start = offset + bytes;
    }
    const count = Math.min(limit, offsets.length);
    if (count === 0) return 0;
    const removed = offsets.slice(-count);
    const between = removed.slice(1).map((offset, i) => packed.slice(removed[i] + bytes, offset));
    this.splice(removed[0], removed[count - 1] + bytes, between.join(''), -count);
    return count;
  }

  /** A string never changes, so the two can share it. */
  clone(): Listpack {
    const copy = new Listpack();
    copy.size = this.size;
    copy.packed = this.packed;
    copy.slack = this.slack;
    return copy;
  }

  private offsetOf(index: number): number {
    return offsetOfIndex(this.packed, this.size, index);
  }

  /**
   * Every edit comes here. It puts `inserted` in the place of the bytes from `start` to `end`.
   *
   * Redis would move bytes within one allocation, but a string cannot change. For `+` and `slice`, V8 copies nothing
   * and only notes the pieces, which is quick but leaves slack. So the string is written afresh once the slack is a
   * fair share of it. For a short one, that is every time.
   */
  private splice(start: number, end: number, inserted: Bytes, addedElements: number): void {
    const { packed } = this;
    this.size += addedElements;
    this.slack += EDIT_BYTES + end - start + inserted.length;
    if (this.slack <= packed.length * MOST_SLACK_SHARE) {
      this.packed = packed.slice(0, start) + inserted + packed.slice(end);
    } else {
      this.packed = spliced(packed, start, end, inserted);
      this.slack = 0;
    }
  }
}
