import type { Int64 } from '../../base/integers.js';
import { ByteReader } from '../../rdb/byte-reader.js';
import { ByteWriter } from '../../rdb/byte-writer.js';
import type { DumpFormat } from '../../rdb/dump-formats.js';
import { ensure } from '../../rdb/errors.js';
import { TYPE } from '../../rdb/format.js';
import type { RdbInput } from '../../rdb/input.js';
import { ListpackReader } from '../../rdb/listpack.js';
import type { RdbOutput } from '../../rdb/output.js';
import type { ValueContext } from '../context.js';
import { SetValue } from './set.js';
import { intsetOf } from './set-intset.js';

const REPEATED = 'a set repeats a member';
const DAMAGED_INTSET = 'an intset is damaged';

/** The width of each integer, their count, and the integers in ascending order. */
export function readIntset(input: RdbInput, context: ValueContext): SetValue {
  const packed = new ByteReader(input.blob(), DAMAGED_INTSET);
  const width = packed.unsigned(4);
  ensure([2, 4, 8].includes(width) && packed.unsigned(4) * width === packed.remaining, DAMAGED_INTSET);
  ensure(packed.remaining > 0, DAMAGED_INTSET);
  const integers: Int64[] = [];
  for (let previous: Int64 = Number.NEGATIVE_INFINITY; packed.remaining > 0; ) {
    const integer = packed.signed(width);
    ensure(integer > previous, 'an intset repeats a member or is out of order');
    integers.push(integer);
    previous = integer;
  }
  return SetValue.ofIntset(intsetOf(integers, width), context);
}

export function readSetListpack(input: RdbInput, context: ValueContext): SetValue {
  const members = new ListpackReader(input.blob());
  const set = new SetValue('listpack');
  set.reserve(members.remaining, context);
  const texts = members.texts();
  ensure(new Set(texts).size === texts.length, REPEATED);
  for (const member of texts) set.append(member);
  return set;
}

/** What was a table may fit a compact encoding by now. */
export function readSetTable(input: RdbInput, context: ValueContext): SetValue {
  const size = input.count();
  const set = new SetValue();
  for (let i = 0; i < size; i++) {
    set.reserve(size, context);
    ensure(set.add(input.string(), context), REPEATED);
  }
  return set;
}

export function setTypeOf(set: SetValue, format: DumpFormat): number {
  if (set.encoding === 'listpack') return format.types.smallSet;
  return set.table ? TYPE.setTable : TYPE.intset;
}

export function writeSet(output: RdbOutput, set: SetValue, type: number): void {
  const members = set.members();
  if (type === TYPE.intset) {
    output.string(packIntset(members.map(BigInt), set.integerWidth!));
  } else if (type === TYPE.setListpack) {
    output.listpack(members);
  } else {
    output.number(members.length);
    for (const member of members) output.string(member);
  }
}

function packIntset(integers: readonly Int64[], width: number): Uint8Array {
  const packed = new ByteWriter();
  packed.littleEndian(width, 4);
  packed.littleEndian(integers.length, 4);
  for (const integer of integers) packed.littleEndian(integer, width);
  return packed.written;
}
