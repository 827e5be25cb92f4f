import type { Bytes } from '../base/bytes.js';
import { parseInt64 } from '../base/integers.js';
import { Collection, type TypeEventClass } from './collection.js';
import type { ValueContext } from './context.js';
import { allocatedStringBytes, allocationSize, OBJECT_BYTES, stringBytes } from './memory.js';
import {
  type EmbeddingRule,
  isEmbedded,
  PlainText,
  RawString,
  type StringValue,
  stringEncoding,
  textOf,
} from './string/string.js';
import type { TypeName } from './types.js';

/** Anything that a key can hold. */
export type Value = StringValue | Collection;

/** A value that changes in place, and so must tell the keyspace when its size has changed. */
export type MutableValue = RawString | Collection;

export function isMutable(value: Value): value is MutableValue {
  return typeof value === 'object' && !(value instanceof PlainText);
}

export function typeOf(value: Value): TypeName {
  return value instanceof Collection ? value.type : 'string';
}

/** As TYPE reports it, which for a module's value is not `module` but the name of its own type. */
export function typeNameOf(value: Value): string {
  return value instanceof Collection ? value.typeName : 'string';
}

export function eventClassOf(value: Value): TypeEventClass {
  return value instanceof Collection ? value.eventClass : 'string';
}

export function encodingOf(key: Bytes, value: Value, rule: EmbeddingRule | undefined): string {
  return value instanceof Collection ? value.encoding : stringEncoding(key, value, rule);
}

export function cloneValue(value: Value, context: ValueContext): Value {
  if (!isMutable(value)) return value;
  const copy = value.clone(context);
  copy.accountedBytes = value.accountedBytes;
  return copy;
}

/** Redis stores the key inside the value's header, after one byte that says where it starts. */
function headerBytes(key: Bytes): number {
  return OBJECT_BYTES + 1 + stringBytes(key.length);
}

function textBytes(key: Bytes, text: Bytes): number {
  const header = headerBytes(key);
  if (isEmbedded(key, text)) return allocationSize(header + text.length + 4);
  return allocationSize(header) + allocatedStringBytes(text.length);
}

/** What is allocated for a key with its value, a mutable one at its last accounted size. */
export function storedBytes(key: Bytes, value: Value): number {
  if (typeof value === 'string')
    return parseInt64(value) === undefined ? textBytes(key, value) : allocationSize(headerBytes(key));
  if (typeof value === 'number') return allocationSize(headerBytes(key));
  if (value instanceof PlainText) return textBytes(key, value.text);
  return allocationSize(headerBytes(key)) + value.accountedBytes;
}

/** True if one string can take the other's place with nothing to measure or free, as in most overwrites. */
export function areTextsOfOneSize(a: Value, b: Value): boolean {
  if (typeof a === 'number') return typeof b === 'number';
  if (typeof a !== 'string' || typeof b !== 'string' || a.length !== b.length) return false;
  return (parseInt64(a) === undefined) === (parseInt64(b) === undefined);
}

/** The size of a key with its value, as MEMORY USAGE tells it. */
export function reportedBytes(key: Bytes, value: Value): number {
  return value instanceof Collection ? allocationSize(headerBytes(key)) + value.bytes : storedBytes(key, value);
}

/** The value as it is stored under another key. A string with an allocation of its own keeps it, even if it would now fit. */
export function rekeyed(value: Value, key: Bytes, newKey: Bytes, rule: EmbeddingRule | undefined): Value {
  if (isMutable(value) || stringEncoding(key, value, rule) !== 'raw') return value;
  if (stringEncoding(newKey, value, rule) === 'raw') return value;
  return new RawString(textOf(value));
}
