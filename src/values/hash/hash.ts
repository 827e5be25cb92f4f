import type { Bytes } from '../../base/bytes.js';
import { ITEM_BYTES } from '../../base/heap.js';
import { elementAt } from '../../base/listpack-elements.js';
import { type DeadlineIndex, NO_DEADLINE } from '../../structures/deadline-index.js';
import { HashTable } from '../../structures/hash-table.js';
import { Collection } from '../collection.js';
import type { ValueContext } from '../context.js';
import { MOST_LISTPACK_BYTES } from '../list-pack.js';
import { allocationSize, EMPTY_LISTPACK_BYTES } from '../memory.js';
import type { EncodingCause } from '../signals.js';
import { LargeHash } from './hash-large.js';
import {
  type FieldVisitor,
  findValue,
  forEachPair,
  HashListpackEx,
  packedValueOf,
  packPair,
  withoutField,
  withPair,
  withValueAt,
} from './hash-listpack.js';

/** A field's deadline has 46 bits. */
export const LATEST_DEADLINE = 2 ** 46 - 1;

export interface FieldEntry {
  readonly field: Bytes;
  readonly value: Bytes;
  readonly deadline: number;
}

/**
 * A hash. While small it is one listpack searched from the start, which takes far less memory than a table;
 * it becomes a HashTable for good once it has too many fields or one that is too long.
 *
 * It stores deadlines but does not know the time: dead fields stay until a command or active expiry removes them.
 */
export class HashValue extends Collection {
  private readonly context: ValueContext;
  /** A string is a listpack: see hash-listpack.ts. */
  private form: Bytes | HashListpackEx | LargeHash = '';
  /** How many fields that string holds. The other forms count their own. */
  private packedFields = 0;

  constructor(context: ValueContext) {
    super();
    this.context = context;
  }

  /** An empty hash table with room for `size` fields, however few that is. */
  static emptyTable(size: number, context: ValueContext): HashValue {
    const hash = new HashValue(context);
    hash.convertToTable('size', size);
    return hash;
  }

  get type(): 'hash' {
    return 'hash';
  }

  get eventClass(): 'hash' {
    return 'hash';
  }

  get heapBytesOfCopy(): number {
    return this.size * ITEM_BYTES.row;
  }

  get encoding(): 'listpack' | 'listpackex' | 'hashtable' {
    return typeof this.form === 'string' ? 'listpack' : this.table ? 'hashtable' : 'listpackex';
  }

  get size(): number {
    return typeof this.form === 'string' ? this.packedFields : this.form.size;
  }

  get bytes(): number {
    return typeof this.form === 'string' ? EMPTY_LISTPACK_BYTES + this.form.length : this.form.bytes;
  }

  get allocatedBytes(): number {
    return this.large?.allocatedBytes ?? allocationSize(this.bytes);
  }

  get freeEffort(): number {
    return this.table?.size ?? 1;
  }

  override get table(): HashTable<Bytes> | undefined {
    return this.large?.table;
  }

  /** A table's deadlines, once it has had one. */
  get tableDeadlines(): DeadlineIndex | undefined {
    return this.large?.deadlines;
  }

  override get earliestFieldDeadline(): number {
    return typeof this.form === 'string' ? NO_DEADLINE : this.form.earliestDeadline;
  }

  private get large(): LargeHash | undefined {
    return typeof this.form !== 'string' && this.form instanceof LargeHash ? this.form : undefined;
  }

  get(field: Bytes): Bytes | undefined {
    return typeof this.form === 'string' ? packedValueOf(this.form, field) : this.form.get(field);
  }

  /** Visits every field, dead ones too, in the visible order. `visit` may read deadlines but not fields. */
  forEach(visit: FieldVisitor): void {
    if (typeof this.form === 'string') forEachPair(this.form, visit);
    else this.form.forEach(visit);
  }

  /** Like `forEach`. In a listpack, `deadlineOf` would search for each field again. */
  forEachWithDeadline(visit: (value: Bytes, field: Bytes, deadline: number) => void): void {
    const { form } = this;
    let place = 0;
    this.forEach((value, field) => {
      visit(value, field, form instanceof HashListpackEx ? form.deadlineAt(place++) : this.deadlineOf(field));
    });
  }

  /** Takes the number of fields that one command is about to set as a hint of the size to come. */
  expect(fieldCount: number): void {
    if (!this.large && fieldCount > this.context.settings['hash-max-listpack-entries'])
      this.convertToTable('size', fieldCount);
  }

  /** Returns true if the field is new. */
  set(field: Bytes, value: Bytes, deadline: 'clear' | 'keep' = 'clear'): boolean {
    if (!this.large && this.isTooLongToPack(field, value)) this.convertToTable('length');
    const { form } = this;
    const isNew = typeof form === 'string' ? this.setPacked(form, field, value) : form.set(field, value);
    if (!isNew && deadline === 'clear' && this.deadlineOf(field) !== NO_DEADLINE) this.setDeadline(field, NO_DEADLINE);
    this.expect(this.size);
    return isNew;
  }

  /** Like `get` and then `set`, keeping the deadline. A listpack is searched only once. */
  update(field: Bytes, change: (value: Bytes | undefined) => Bytes): void {
    const { form } = this;
    if (typeof form !== 'string') {
      this.set(field, change(form.get(field)), 'keep');
      return;
    }
    const offset = findValue(form, field);
    const value = change(offset < 0 ? undefined : elementAt(form, offset));
    if (this.isTooLongToPack(field, value)) this.set(field, value);
    else this.setPacked(form, field, value, offset);
    this.expect(this.size);
  }

  /**
   * Fills an empty hash with distinct fields. The encoding stays, however long they are.
   * For a `listpackex` they must come soonest first.
   */
  fill(entries: readonly FieldEntry[]): void {
    const { form, large } = this;
    if (large) {
      for (const { field, value, deadline } of entries) {
        large.set(field, value);
        if (deadline !== NO_DEADLINE) this.setDeadline(field, deadline);
      }
      return;
    }
    const packed = entries.map(({ field, value }) => packPair(field, value)).join('');
    const deadlines = entries.map(({ deadline }) => deadline);
    this.packedFields = entries.length;
    this.form = typeof form === 'string' ? packed : new HashListpackEx(packed, deadlines);
  }

  delete(field: Bytes): boolean {
    if (typeof this.form !== 'string') return this.form.delete(field);
    const rest = withoutField(this.form, field);
    if (rest === undefined) return false;
    this.form = rest;
    this.packedFields--;
    return true;
  }

  /** In Unix ms; NO_DEADLINE if the field has none or does not exist. */
  deadlineOf(field: Bytes): number {
    return typeof this.form === 'string' ? NO_DEADLINE : this.form.deadlineOf(field);
  }

  isDead(field: Bytes, now: number): boolean {
    return now > this.earliestFieldDeadline && now > this.deadlineOf(field);
  }

  /** Turns a `listpack` into a `listpackex`. Redis does this as soon as a command might set a deadline. */
  allowDeadlines(): void {
    if (typeof this.form !== 'string') return;
    this.context.trace?.({ kind: 'conversion-begun', value: this, cause: 'deadline' });
    this.form = new HashListpackEx(this.form, new Array<number>(this.size).fill(NO_DEADLINE));
    this.context.trace?.({ kind: 'conversion-finished', value: this });
  }

  /** Sets an existing field's deadline, or with NO_DEADLINE removes it. */
  setDeadline(field: Bytes, deadline: number): void {
    if (this.context.dialect?.packsNoFieldDeadlines) this.convertToTable('deadline');
    this.allowDeadlines();
    (this.form as LargeHash | HashListpackEx).setDeadline(field, deadline);
    this.context.trace?.({ kind: 'field-deadline-changed', value: this, field });
  }

  /** Removes up to `limit` dead fields, soonest first, and returns them. */
  removeDeadFields(now: number, limit: number): Bytes[] {
    return typeof this.form === 'string' ? [] : this.form.removeDead(now, limit);
  }

  clone(context: ValueContext): HashValue {
    const copy = new HashValue(context);
    copy.form = typeof this.form === 'string' ? this.form : this.form.clone(context.dicts);
    copy.packedFields = this.packedFields;
    return copy;
  }

  release(limit: number): number {
    return this.large?.release(limit) ?? 0;
  }

  convertToTable(cause: EncodingCause, expectedSize: number = this.size): void {
    const { form } = this;
    if (form instanceof LargeHash) return;
    this.context.trace?.({ kind: 'conversion-begun', value: this, cause });
    const large = new LargeHash(new HashTable(this.context.dicts));
    large.table.reserve(expectedSize);
    this.forEachWithDeadline((value, field, deadline) => {
      large.set(field, value);
      if (form instanceof HashListpackEx) large.setDeadline(field, deadline);
    });
    this.form = large;
    this.context.trace?.({ kind: 'conversion-finished', value: this });
  }

  private setPacked(packed: Bytes, field: Bytes, value: Bytes, offset: number = findValue(packed, field)): boolean {
    this.form = offset < 0 ? withPair(packed, field, value) : withValueAt(packed, offset, value);
    if (offset < 0) this.packedFields++;
    return offset < 0;
  }

  private isTooLongToPack({ length: fieldLength }: Bytes, { length: valueLength }: Bytes): boolean {
    if (Math.max(fieldLength, valueLength) > this.context.settings['hash-max-listpack-value']) return true;
    return this.bytes + fieldLength + valueLength > MOST_LISTPACK_BYTES;
  }
}
