import { LONGEST_TEXT } from '../../base/bytes.js';
import type { Keyspace } from '../../keyspace/keyspace.js';
import { Collection } from '../../values/collection.js';
import { HashValue } from '../../values/hash.js';
import { ListValue } from '../../values/list.js';
import { SetValue } from '../../values/set.js';
import { SortedSetValue } from '../../values/sorted-set.js';
import { Stream } from '../../values/stream/stream.js';
import { RawString, type StringValue, textOf } from '../../values/string.js';
import type { Value } from '../../values/value.js';
import { asText } from '../byte-reader.js';
import { ensure, RdbError, UnsupportedData } from '../errors.js';
import { TYPE } from '../format.js';
import type { RdbInput } from '../input.js';
import { refuseModuleValue } from '../modules.js';
import type { RdbOutput } from '../output.js';
import { hashTypeOf, readHashListpack, readHashTable, writeHash } from './hash.js';
import { readList, writeList } from './list.js';
import { readIntset, readSetListpack, readSetTable, setTypeOf, writeSet } from './set.js';
import { readSkiplist, readSortedSetListpack, writeSortedSet } from './sorted-set.js';
import { readStream, writeStream } from './stream.js';

type ValueReader = (input: RdbInput, keyspace: Keyspace, type: number) => Value;

const READERS: Readonly<Record<number, ValueReader | undefined>> = {
  [TYPE.string]: readString,
  [TYPE.quicklist]: readList,
  [TYPE.intset]: readIntset,
  [TYPE.setListpack]: readSetListpack,
  [TYPE.setTable]: readSetTable,
  [TYPE.sortedSetListpack]: readSortedSetListpack,
  [TYPE.skiplist]: readSkiplist,
  [TYPE.hashListpack]: readHashListpack,
  [TYPE.hashListpackWithDeadlines]: readHashListpack,
  [TYPE.hashTable]: readHashTable,
  [TYPE.hashTableWithDeadlines]: readHashTable,
  [TYPE.stream70]: readStream,
  [TYPE.stream72]: readStream,
  [TYPE.stream86]: readStream,
  [TYPE.stream88]: readStream,
  [TYPE.module]: refuseModuleValue,
};

/** Ziplists and their like, and the layouts of Redis 7.4's release candidates. */
const RETIRED_TYPES = [1, 3, 9, 10, 12, 13, 14, 15, 22, 23];

function readString(input: RdbInput): StringValue {
  const bytes = input.blob();
  // A full-sized bitmap is a little longer than a JavaScript string can be.
  return bytes.length > LONGEST_TEXT ? new RawString(new Uint8Array(bytes)) : asText(bytes);
}

export function isValueType(type: number): boolean {
  return type <= TYPE.array;
}

/** Builds a value through its own methods, so that whatever the bytes say, it is one that commands could have made. */
export function readValue(input: RdbInput, keyspace: Keyspace, type: number): Value {
  if (type === TYPE.array) throw new UnsupportedData('arrays are not supported');
  if (RETIRED_TYPES.includes(type)) {
    throw new UnsupportedData(`layout ${type} is not supported; load it into Redis 7.0 or later and dump it again`);
  }
  const read = READERS[type];
  if (read === undefined) throw new RdbError(`the type ${type} is unknown`);
  const value = read(input, keyspace, type);
  if (value instanceof Collection) ensure(!value.isSpent, `a ${value.type} is empty`);
  return value;
}

export function typeByteOf(value: Value): number {
  if (value instanceof ListValue) return TYPE.quicklist;
  if (value instanceof SetValue) return setTypeOf(value);
  if (value instanceof SortedSetValue) return value.table ? TYPE.skiplist : TYPE.sortedSetListpack;
  if (value instanceof HashValue) return hashTypeOf(value);
  return value instanceof Stream ? TYPE.stream88 : TYPE.string;
}

/** Writes what follows the type byte. It only looks: no rehash moves on, and nothing expires. */
export function writeValue(output: RdbOutput, value: Value, now: number): void {
  if (!(value instanceof Collection)) output.string(value instanceof RawString ? value.view : textOf(value));
  else if (value instanceof ListValue) writeList(output, value);
  else if (value instanceof SetValue) writeSet(output, value);
  else if (value instanceof SortedSetValue) writeSortedSet(output, value);
  else if (value instanceof HashValue) writeHash(output, value);
  else writeStream(output, value as Stream, now);
}
