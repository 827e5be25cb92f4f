import type { Bytes } from '../../base/bytes.js';
import { ITEM_BYTES } from '../../base/heap.js';
import { parseInt64 } from '../../base/integers.js';
import type { Random } from '../../base/random.js';
import { HashTable } from '../../structures/hash-table.js';
import { Collection } from '../collection.js';
import type { ValueContext } from '../context.js';
import { Listpack, MOST_LISTPACK_BYTES } from '../list-pack.js';
import { allocationSize } from '../memory.js';
import type { EncodingCause } from '../signals.js';
import {
  EMPTY_INTSET,
  hasInteger,
  type Intset,
  integerAt,
  integersOf,
  intsetBytes,
  intsetSize,
  intsetWidth,
  withInteger,
  withoutInteger,
} from './set-intset.js';
import { LargeSet } from './set-large.js';

type SetForm = Intset | Listpack | LargeSet;

function isIntset(form: SetForm): form is Intset {
  return typeof form === 'string' || Array.isArray(form);
}

export function isInteger(member: Bytes): boolean {
  return parseInt64(member) !== undefined;
}

/** Distinct members. A set moves from intset to listpack to hash table as its members demand, and never back. */
export class SetValue extends Collection {
  private form: SetForm;

  constructor(encoding: 'intset' | 'listpack' = 'intset') {
    super();
    this.form = encoding === 'intset' ? EMPTY_INTSET : new Listpack();
  }

  /** An empty set in the encoding that suits about `size` members, judging by the first of them. */
  static expecting(first: Bytes, size: number, context: ValueContext): SetValue {
    const fitsIntset = isInteger(first) && size <= context.settings['set-max-intset-entries'];
    const set = new SetValue(fitsIntset ? 'intset' : 'listpack');
    set.reserve(size, context);
    return set;
  }

  /** A set of these members, which grows out of `encoding` if it must. */
  static of(members: readonly Bytes[], context: ValueContext, encoding?: 'intset' | 'listpack'): SetValue {
    const set = new SetValue(encoding);
    for (const member of members) set.add(member, context);
    return set;
  }

  /** A hash table of these members, however few. */
  static tableOf(members: readonly Bytes[], context: ValueContext): SetValue {
    const set = new SetValue();
    set.becomeTable('size', members.length, context);
    for (const member of members) set.add(member, context);
    return set;
  }

  /** A set that takes over `intset`, as a hash table if it is too large. */
  static ofIntset(intset: Intset, context: ValueContext): SetValue {
    const set = new SetValue();
    set.form = intset;
    set.reserve(set.size, context);
    return set;
  }

  get type(): 'set' {
    return 'set';
  }

  get eventClass(): 'set' {
    return 'set';
  }

  get heapBytesOfCopy(): number {
    return this.size * ITEM_BYTES.row;
  }

  get encoding(): 'intset' | 'listpack' | 'hashtable' {
    if (this.form instanceof LargeSet) return 'hashtable';
    return isIntset(this.form) ? 'intset' : 'listpack';
  }

  get size(): number {
    return isIntset(this.form) ? intsetSize(this.form) : this.form.size;
  }

  get bytes(): number {
    return isIntset(this.form) ? intsetBytes(this.form) : this.form.bytes;
  }

  get allocatedBytes(): number {
    return this.form instanceof LargeSet ? this.form.allocatedBytes : allocationSize(this.bytes);
  }

  get freeEffort(): number {
    return this.table?.size ?? 1;
  }

  override get table(): HashTable<true> | undefined {
    return this.form instanceof LargeSet ? this.form.table : undefined;
  }

  /** The bytes that each member of an intset takes. */
  get integerWidth(): number | undefined {
    return isIntset(this.form) ? intsetWidth(this.form) : undefined;
  }

  has(member: Bytes): boolean {
    const form = this.form;
    if (form instanceof LargeSet) return form.table.has(member);
    if (form instanceof Listpack) return form.includes(member);
    const integer = parseInt64(member);
    return integer !== undefined && hasInteger(form, integer);
  }

  /** A copy of the members: an intset's ascending, a listpack's as they were added, a table's by bucket. */
  members(): Bytes[] {
    const form = this.form;
    if (form instanceof LargeSet) return form.table.keys();
    return isIntset(form) ? integersOf(form).map(String) : form.elements;
  }

  /** The set must not be empty. */
  randomMember(random: Random): Bytes {
    const form = this.form;
    if (form instanceof LargeSet) return form.table.randomKey()!;
    const index = random.below(this.size);
    return isIntset(form) ? String(integerAt(form, index)) : form.at(index);
  }

  /** Becomes a hash table now if the present encoding could not hold `size` members. */
  reserve(size: number, context: ValueContext): void {
    if (this.form instanceof LargeSet) return;
    const limit = isIntset(this.form) ? 'set-max-intset-entries' : 'set-max-listpack-entries';
    if (size > context.settings[limit]) this.becomeTable('size', size, context);
  }

  /** Returns true if the member is new. */
  add(member: Bytes, context: ValueContext): boolean {
    const form = this.form;
    if (form instanceof LargeSet) return form.add(member);
    if (form instanceof Listpack) {
      if (form.includes(member)) return false;
      this.addToListpack(form, member, member.length, context);
      return true;
    }
    const integer = parseInt64(member);
    if (integer === undefined) {
      const members = this.members();
      const longest = members.reduce((length, other) => Math.max(length, other.length), member.length);
      context.trace?.({ kind: 'conversion-begun', value: this, cause: 'text' });
      this.addToListpack(new Listpack(members), member, longest, context);
      context.trace?.({ kind: 'conversion-finished', value: this });
      return true;
    }
    const grown = withInteger(form, integer);
    if (grown === undefined) return false;
    this.form = grown;
    this.reserve(this.size, context);
    return true;
  }

  /** Adds a member that is known to be absent to a listpack or a table, whose encoding stays however long the member is. */
  append(member: Bytes): void {
    if (this.form instanceof LargeSet) this.form.add(member);
    else (this.form as Listpack).push('right', member);
  }

  /** Returns true if the member was there. */
  delete(member: Bytes): boolean {
    const form = this.form;
    if (isIntset(form)) {
      const integer = parseInt64(member);
      const rest = integer === undefined ? undefined : withoutInteger(form, integer);
      this.form = rest ?? form;
      return rest !== undefined;
    }
    return form instanceof Listpack ? form.removeEqual(member, 1, 'left') === 1 : form.delete(member);
  }

  /** Removes some members of a listpack in one pass. They must be in the listpack's order. */
  deleteInOrder(members: readonly Bytes[]): void {
    let next = 0;
    const stays = (member: Bytes): boolean => {
      if (member !== members[next]) return true;
      next++;
      return false;
    };
    this.form = new Listpack(this.members().filter(stays));
  }

  clone(context: ValueContext): SetValue {
    const copy = new SetValue();
    copy.form = isIntset(this.form) ? this.form.slice() : this.form.clone(context.dicts);
    return copy;
  }

  release(limit: number): number {
    return this.form instanceof LargeSet ? this.form.release(limit) : 0;
  }

  private addToListpack(listpack: Listpack, member: Bytes, longest: number, context: ValueContext): void {
    const { settings } = context;
    const size = listpack.size + 1;
    const isTooMany = size > settings['set-max-listpack-entries'];
    const isTooLong = longest > settings['set-max-listpack-value'] || listpack.bytes + longest > MOST_LISTPACK_BYTES;
    this.form = listpack;
    if (isTooMany || isTooLong) this.becomeTable(isTooMany ? 'size' : 'length', size, context);
    this.append(member);
  }

  private becomeTable(cause: EncodingCause, size: number, context: ValueContext): void {
    context.trace?.({ kind: 'conversion-begun', value: this, cause });
    const large = new LargeSet(new HashTable(context.dicts));
    large.table.reserve(size);
    for (const member of this.members()) large.add(member);
    this.form = large;
    context.trace?.({ kind: 'conversion-finished', value: this });
  }
}
