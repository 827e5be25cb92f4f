import type { Bytes } from '../../base/bytes.js';
import { DeadlineIndex, NO_DEADLINE } from '../../structures/deadline-index.js';
import type { DictContext } from '../../structures/dict-context.js';
import type { HashTable } from '../../structures/hash-table.js';
import {
  allocatedStringBytes,
  allocationSize,
  MEAN_LINK_BYTES,
  POINTER_BYTES,
  REPORTED_LINK_BYTES,
} from '../memory.js';

const DICT_BYTES = 56;
/** Up to this many bytes, a field and its value share one allocation. */
const MOST_EMBEDDED_BYTES = 128;
const EMBEDDED_HEADER_BYTES = 6;
const DEADLINE_BYTES = 18;

/** The `hashtable` encoding of a hash: a table of its fields, and an index of those that have a deadline. */
export class LargeHash {
  readonly table: HashTable<Bytes>;
  deadlines: DeadlineIndex | undefined = undefined;
  private entryBytes = 0;
  private allocatedEntryBytes = 0;

  constructor(table: HashTable<Bytes>) {
    this.table = table;
  }

  get size(): number {
    return this.table.size;
  }

  get earliestDeadline(): number {
    return this.deadlines?.earliest ?? NO_DEADLINE;
  }

  get bytes(): number {
    const deadlineBytes = (this.deadlines?.size ?? 0) * DEADLINE_BYTES;
    return DICT_BYTES + this.table.bucketCount * POINTER_BYTES + this.entryBytes + deadlineBytes;
  }

  get allocatedBytes(): number {
    return this.bytes - this.entryBytes + this.allocatedEntryBytes;
  }

  get(field: Bytes): Bytes | undefined {
    return this.table.get(field);
  }

  forEach(visit: (value: Bytes, field: Bytes) => void): void {
    this.table.forEach(visit);
  }

  /** Returns true if the field is new. */
  set(field: Bytes, value: Bytes): boolean {
    const previous = this.table.exchange(field, value);
    if (previous !== undefined) this.count(field, previous, -1);
    this.count(field, value, 1);
    return previous === undefined;
  }

  delete(field: Bytes): boolean {
    const value = this.table.peek(field);
    if (!this.table.delete(field)) return false;
    this.count(field, value!, -1);
    this.deadlines?.set(field, NO_DEADLINE);
    return true;
  }

  deadlineOf(field: Bytes): number {
    return this.deadlines?.get(field) ?? NO_DEADLINE;
  }

  setDeadline(field: Bytes, deadline: number): void {
    this.deadlines ??= new DeadlineIndex(this.table.context);
    this.deadlines.set(field, deadline);
  }

  /** Removes up to `limit` dead fields, soonest first, and returns them. */
  removeDead(now: number, limit: number): Bytes[] {
    const fields: Bytes[] = [];
    while (fields.length < limit && now > this.earliestDeadline) {
      const field = this.deadlines!.firstDead(now)!;
      this.delete(field);
      fields.push(field);
    }
    return fields;
  }

  clone(dicts: DictContext): LargeHash {
    const copy = new LargeHash(this.table.clone(dicts));
    copy.deadlines = this.deadlines?.clone(dicts);
    copy.entryBytes = this.entryBytes;
    copy.allocatedEntryBytes = this.allocatedEntryBytes;
    return copy;
  }

  release(limit: number): number {
    return this.table.dismantle(limit, (field, value) => this.count(field, value, -1));
  }

  private count(field: Bytes, value: Bytes, sign: 1 | -1): void {
    const length = field.length + value.length;
    const isEmbedded = length <= MOST_EMBEDDED_BYTES;
    const bytes = isEmbedded
      ? EMBEDDED_HEADER_BYTES + length
      : allocatedStringBytes(field.length) + allocatedStringBytes(value.length);
    this.entryBytes += sign * (REPORTED_LINK_BYTES + bytes);
    this.allocatedEntryBytes += sign * (MEAN_LINK_BYTES + (isEmbedded ? allocationSize(bytes) : bytes));
  }
}
