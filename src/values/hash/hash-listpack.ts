import { type Bytes, spliced } from '../../base/bytes.js';
import {
  elementAt,
  findElement,
  offsetAfter,
  offsetOfIndex,
  packElement,
  pairAfter,
  pairsBefore,
} from '../../base/listpack-elements.js';
import { NO_DEADLINE } from '../../structures/deadline-index.js';
import { loneElementAt } from '../list-pack.js';
import { EMPTY_LISTPACK_BYTES } from '../memory.js';

// A small hash is a listpack of fields and values in turn. It is a bare string, since an object around it would take
// more memory than a few fields do. A string cannot change, so each edit gives a new one.

export type FieldVisitor = (value: Bytes, field: Bytes) => void;

const LISTPACK_EX_BYTES = 24;
/** In Redis's `listpackex` every field has a third element: a time, or a zero. */
const PACKED_DEADLINE_BYTES = 10;
const PACKED_ZERO_BYTES = 2;

/** The offset of a field's value, or -1. */
export function findValue(packed: Bytes, field: Bytes): number {
  const offset = findElement(packed, field, 0, true);
  return offset < 0 ? offset : offsetAfter(packed, offset);
}

export function packedValueOf(packed: Bytes, field: Bytes): Bytes | undefined {
  const offset = findValue(packed, field);
  return offset < 0 ? undefined : loneElementAt(packed, offset);
}

export function forEachPair(packed: Bytes, visit: FieldVisitor): void {
  for (let offset = 0; offset < packed.length; ) {
    const valueOffset = offsetAfter(packed, offset);
    visit(elementAt(packed, valueOffset), elementAt(packed, offset));
    offset = offsetAfter(packed, valueOffset);
  }
}

export function packPair(field: Bytes, value: Bytes): Bytes {
  return packElement(field) + packElement(value);
}

/** With a field that is known to be absent, after all the others. */
export function withPair(packed: Bytes, field: Bytes, value: Bytes): Bytes {
  return spliced(packed, packed.length, packed.length, packPair(field, value));
}

export function withValueAt(packed: Bytes, offset: number, value: Bytes): Bytes {
  return spliced(packed, offset, offsetAfter(packed, offset), packElement(value));
}

/** Undefined if there is no such field. */
export function withoutField(packed: Bytes, field: Bytes): Bytes | undefined {
  const offset = findElement(packed, field, 0, true);
  return offset < 0 ? undefined : spliced(packed, offset, pairAfter(packed, offset), '');
}

/** A small hash from the first use of a deadline on: the `listpackex` encoding. The fields are kept soonest first. */
export class HashListpackEx {
  private packed: Bytes;
  /** By place, which counts the pairs before a field. Redis packs each behind its value. */
  private deadlines: number[];

  constructor(packed: Bytes, deadlines: number[]) {
    this.packed = packed;
    this.deadlines = deadlines;
  }

  get size(): number {
    return this.deadlines.length;
  }

  get bytes(): number {
    const { deadlines } = this;
    const timed = deadlines.findLastIndex((deadline) => deadline !== NO_DEADLINE) + 1;
    const deadlineBytes = timed * PACKED_DEADLINE_BYTES + (deadlines.length - timed) * PACKED_ZERO_BYTES;
    return LISTPACK_EX_BYTES + EMPTY_LISTPACK_BYTES + this.packed.length + deadlineBytes;
  }

  get earliestDeadline(): number {
    return this.size === 0 ? NO_DEADLINE : this.deadlines[0];
  }

  get(field: Bytes): Bytes | undefined {
    return packedValueOf(this.packed, field);
  }

  forEach(visit: FieldVisitor): void {
    forEachPair(this.packed, visit);
  }

  /** Returns true if the field is new. */
  set(field: Bytes, value: Bytes): boolean {
    const offset = findValue(this.packed, field);
    this.packed = offset < 0 ? withPair(this.packed, field, value) : withValueAt(this.packed, offset, value);
    if (offset < 0) this.insertDeadline(this.size, NO_DEADLINE);
    return offset < 0;
  }

  delete(field: Bytes): boolean {
    return this.take(field) !== undefined;
  }

  deadlineAt(place: number): number {
    return this.deadlines[place];
  }

  deadlineOf(field: Bytes): number {
    const offset = findElement(this.packed, field, 0, true);
    return offset < 0 ? NO_DEADLINE : this.deadlines[pairsBefore(this.packed, offset)];
  }

  /** The field must be there. */
  setDeadline(field: Bytes, deadline: number): void {
    const pair = this.take(field)!;
    const place = deadline === NO_DEADLINE ? this.size : this.deadlines.findLastIndex((other) => other < deadline) + 1;
    const offset = offsetOfIndex(this.packed, 2 * this.size, 2 * place);
    this.packed = spliced(this.packed, offset, offset, pair);
    this.insertDeadline(place, deadline);
  }

  /** Removes up to `limit` dead fields, which all lie at the start, and returns them. */
  removeDead(now: number, limit: number): Bytes[] {
    const fields: Bytes[] = [];
    let offset = 0;
    while (fields.length < limit && now > this.deadlines[fields.length]) {
      fields.push(elementAt(this.packed, offset));
      offset = pairAfter(this.packed, offset);
    }
    if (offset > 0) this.packed = spliced(this.packed, 0, offset, '');
    this.deadlines.splice(0, fields.length);
    return fields;
  }

  clone(): HashListpackEx {
    return new HashListpackEx(this.packed, this.deadlines.slice());
  }

  /** Removes a field, and gives its bytes with those of its value. */
  private take(field: Bytes): Bytes | undefined {
    const { packed } = this;
    const offset = findElement(packed, field, 0, true);
    if (offset < 0) return undefined;
    const end = pairAfter(packed, offset);
    this.deadlines.splice(pairsBefore(this.packed, offset), 1);
    this.packed = spliced(packed, offset, end, '');
    return packed.slice(offset, end);
  }

  /** An array that grows in place gets room for 16 more. A new one has just the room that it needs. */
  private insertDeadline(place: number, deadline: number): void {
    this.deadlines = this.deadlines.toSpliced(place, 0, deadline);
  }
}
