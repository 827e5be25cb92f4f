import type { Bytes } from '../base/bytes.js';
import { EMPTY_LISTPACK_BYTES, listpackEntryBytes } from './memory.js';

/** The head of a list is on the left. */
export type ListEnd = 'left' | 'right';

/** Returns false to end the walk. */
export type ElementVisitor = (element: Bytes, index: number) => boolean;

/**
 * A short run of elements in one array, which knows the bytes it would take when packed. It is a small list or set,
 * or one node of a large list. Inserting moves the elements behind, which is cheap only because the run is short.
 */
export class Listpack {
  bytes = EMPTY_LISTPACK_BYTES;
  private items: Bytes[];

  /** Keeps the array. */
  constructor(elements: Bytes[] = []) {
    this.items = elements;
    for (const element of elements) this.bytes += listpackEntryBytes(element);
  }

  get size(): number {
    return this.items.length;
  }

  get elements(): readonly Bytes[] {
    return this.items;
  }

  push(end: ListEnd, element: Bytes): void {
    if (end === 'left') this.items.unshift(element);
    else this.items.push(element);
    this.bytes += listpackEntryBytes(element);
  }

  /** There must be an element. */
  pop(end: ListEnd): Bytes {
    const element = (end === 'left' ? this.items.shift() : this.items.pop())!;
    this.bytes -= listpackEntryBytes(element);
    return element;
  }

  /** Drops `count` elements, which must be there. */
  drop(end: ListEnd, count: number): void {
    this.cut(end === 'left' ? 0 : this.size - count, count);
  }

  /** Takes out `count` elements from `start` on. */
  cut(start: number, count: number): Bytes[] {
    const taken = this.items.splice(start, count);
    for (const element of taken) this.bytes -= listpackEntryBytes(element);
    return taken;
  }

  /** Puts `element` on one side of the element at `index`. */
  insert(index: number, side: ListEnd, element: Bytes): void {
    this.items.splice(side === 'left' ? index : index + 1, 0, element);
    this.bytes += listpackEntryBytes(element);
  }

  replace(index: number, element: Bytes): void {
    this.bytes += listpackEntryBytes(element) - listpackEntryBytes(this.items[index]);
    this.items[index] = element;
  }

  /** Removes up to `limit` copies of `element`, those nearest to `from` first. Returns how many. */
  removeEqual(element: Bytes, limit: number, from: ListEnd): number {
    if (!this.items.includes(element)) return 0;
    let removed = 0;
    const keeps = (item: Bytes): boolean => {
      if (item !== element || removed === limit) return true;
      removed++;
      return false;
    };
    this.items = from === 'left' ? this.items.filter(keeps) : this.items.reverse().filter(keeps).reverse();
    this.bytes -= removed * listpackEntryBytes(element);
    return removed;
  }

  /** Visits the elements from index `start` towards one end. */
  walk(start: number, towards: ListEnd, visit: ElementVisitor): void {
    const step = towards === 'right' ? 1 : -1;
    let index = start;
    while (index >= 0 && index < this.size && visit(this.items[index], index)) index += step;
  }

  clone(): Listpack {
    const copy = new Listpack();
    copy.items = this.items.slice();
    copy.bytes = this.bytes;
    return copy;
  }
}
