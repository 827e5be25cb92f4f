import type { Bytes } from '../../base/bytes.js';
import type { Int64 } from '../../base/integers.js';
import type { DumpFormat } from '../../rdb/dump-formats.js';
import { ensure, UnsupportedData, UnwritableData } from '../../rdb/errors.js';
import { TYPE } from '../../rdb/format.js';
import type { RdbInput } from '../../rdb/input.js';
import { ListpackReader } from '../../rdb/listpack.js';
import type { RdbOutput } from '../../rdb/output.js';
import type { Element } from '../../rdb/pack.js';
import { ZiplistReader } from '../../rdb/ziplist.js';
import { readZipmap } from '../../rdb/zipmap.js';
import { NO_DEADLINE } from '../../structures/deadline-index.js';
import type { ValueContext } from '../context.js';
import { type FieldEntry, HashValue } from './hash.js';

// Redis's two layouts with deadlines start with the earliest one, and write 0 for a field that has none. A listpack
// holds each deadline whole; a table holds its distance from the earliest, plus one. Their drafts, from the release
// candidates of Redis 7.4, have no earliest, and so hold every deadline whole.
// Valkey has one such layout: a table with eight bytes after each value.

const REPEATED = 'a hash repeats a field';
const OUT_OF_RANGE = "a field's deadline is out of range";
/** Redis keeps a field's deadline in 48 bits. */
const LATEST_IN_REDIS = 2 ** 48 - 1;
const NONE_IN_VALKEY = -1;

function deadlineFrom(stored: Int64, base: number): number {
  if (stored === 0) return NO_DEADLINE;
  const deadline = Number(stored) + base;
  ensure(deadline >= 0 && deadline <= LATEST_IN_REDIS, OUT_OF_RANGE);
  return deadline;
}

export function readHashZipmap(input: RdbInput, context: ValueContext): HashValue {
  const hash = new HashValue(context);
  readZipmap(input.blob(), (field, value) => ensure(hash.set(field, value), REPEATED));
  return hash;
}

/** From a listpack or a ziplist. */
export function readSmallHash(input: RdbInput, context: ValueContext, type: number): HashValue {
  const hasDeadlines = type === TYPE.hashListpackWithDeadlines || type === TYPE.draftHashListpackWithDeadlines;
  if (type === TYPE.hashListpackWithDeadlines) input.skip(8);
  const elements = type === TYPE.hashZiplist ? new ZiplistReader(input.blob()) : new ListpackReader(input.blob());
  const hash = new HashValue(context);
  hash.expect(elements.groupsOf(hasDeadlines ? 3 : 2));
  if (hasDeadlines) hash.allowDeadlines();
  const fields = new Set<Bytes>();
  const entries: FieldEntry[] = [];
  for (let previous = 0; elements.remaining > 0; ) {
    const field = elements.text();
    const value = elements.text();
    const deadline = hasDeadlines ? deadlineFrom(elements.integer(), 0) : NO_DEADLINE;
    ensure(deadline >= previous, "a hash's deadlines are out of order");
    ensure(!fields.has(field), REPEATED);
    fields.add(field);
    entries.push({ field, value, deadline });
    previous = deadline;
  }
  hash.fill(entries);
  return hash;
}

export function readHashTable(input: RdbInput, context: ValueContext, type: number): HashValue {
  const hasDeadlines = type !== TYPE.hashTable;
  const base = type === TYPE.hashTableWithDeadlines ? Number(input.signed(8)) - 1 : 0;
  const size = input.count();
  const hash = new HashValue(context);
  hash.expect(size);
  if (hasDeadlines) hash.allowDeadlines();
  for (let i = 0; i < size; i++) {
    const deadline = hasDeadlines ? deadlineFrom(input.number(), base) : NO_DEADLINE;
    const field = input.string();
    ensure(hash.set(field, input.string()), REPEATED);
    if (deadline !== NO_DEADLINE) hash.setDeadline(field, deadline);
  }
  return hash;
}

/** Valkey keeps deadlines only in a table, so this is one however small it is. */
export function readValkeyHash(input: RdbInput, context: ValueContext): HashValue {
  const size = input.count();
  const hash = HashValue.emptyTable(size, context);
  for (let i = 0; i < size; i++) {
    const field = input.string();
    const value = input.string();
    const deadline = input.signed(8);
    ensure(deadline >= NONE_IN_VALKEY, OUT_OF_RANGE);
    if (typeof deadline !== 'number')
      throw new UnsupportedData("a field's deadline of 2^53 ms or more is not supported");
    ensure(hash.set(field, value), REPEATED);
    if (deadline !== NONE_IN_VALKEY) hash.setDeadline(field, deadline);
  }
  return hash;
}

export function hashTypeOf(hash: HashValue, format: DumpFormat): number {
  const { fieldDeadlines } = format;
  if (hash.earliestFieldDeadline !== NO_DEADLINE) {
    if (fieldDeadlines === undefined) throw new UnwritableData(format, 'the TTL of a hash field');
    return hash.table ? fieldDeadlines.table : fieldDeadlines.small;
  }
  if (hash.table) return TYPE.hashTable;
  // A `listpackex` stays one when its last deadline has gone, in the formats that have that encoding.
  const staysExtended = hash.encoding === 'listpackex' && fieldDeadlines?.small === TYPE.hashListpackWithDeadlines;
  return staysExtended ? fieldDeadlines.small : format.types.smallHash;
}

export function writeHash(output: RdbOutput, hash: HashValue, type: number): void {
  if (type === TYPE.valkeyHashWithDeadlines) writeValkeyHash(output, hash);
  else if (hash.table) writeHashTable(output, hash, type === TYPE.hashTableWithDeadlines);
  else writeSmallHash(output, hash, type);
}

/** A deadline as Redis's layouts hold it. One that came from Valkey may be too late for them. */
function stored({ format }: RdbOutput, deadline: number, base = 0): number {
  if (deadline === NO_DEADLINE) return 0;
  if (deadline > LATEST_IN_REDIS) throw new UnwritableData(format, "a field's deadline of 2^48 ms or more");
  // Valkey's deadline of 0 would read as none. One of 1 has passed just as surely.
  return Math.max(deadline, 1) - base;
}

function writeSmallHash(output: RdbOutput, hash: HashValue, type: number): void {
  const hasDeadlines = type === TYPE.hashListpackWithDeadlines;
  if (hasDeadlines) output.littleEndian(stored(output, hash.earliestFieldDeadline), 8);
  const elements: Element[] = [];
  hash.forEachWithDeadline((value, field, deadline) => {
    elements.push(field, value);
    if (hasDeadlines) elements.push(stored(output, deadline));
  });
  if (type === TYPE.hashZiplist) output.ziplist(elements);
  else output.listpack(elements);
}

function writeHashTable(output: RdbOutput, hash: HashValue, hasDeadlines: boolean): void {
  const earliest = stored(output, hash.earliestFieldDeadline);
  if (hasDeadlines) output.littleEndian(earliest, 8);
  output.number(hash.size);
  hash.forEach((value, field) => {
    if (hasDeadlines) output.number(stored(output, hash.deadlineOf(field), earliest - 1));
    output.string(field);
    output.string(value);
  });
}

function writeValkeyHash(output: RdbOutput, hash: HashValue): void {
  output.number(hash.size);
  hash.forEachWithDeadline((value, field, deadline) => {
    output.string(field);
    output.string(value);
    output.littleEndian(deadline === NO_DEADLINE ? NONE_IN_VALKEY : deadline, 8);
  });
}
