import { type Bytes, bytesFromArray, bytesToArray, detach, LONGEST_TEXT, spliced } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { type Int64, parseInt64 } from '../../base/integers.js';
import { allocatedStringBytes, stringCapacity } from '../memory.js';

/** Key and value share one allocation while their lengths add up to no more than this. */
const MOST_EMBEDDED_BYTES = 41;
const MOST_SPARE_BYTES = 1024 * 1024;
/** A sparse HyperLogLog, which grows by splices, never gets large. */
const MOST_SPARE_BYTES_OF_SPLICE = 300;
/** A `Uint8Array` costs some 200 bytes beside its contents. Up to this length, a string that each edit copies is better. */
const LONGEST_KEPT_AS_TEXT = 256;

function textFrom(array: Uint8Array): Bytes {
  if (array.length > LONGEST_TEXT) throw new ReplyError('ERR string is too long to read at once; use GETRANGE');
  return bytesFromArray(array);
}

/** Text that is never stored as an integer, however it reads: what INCRBYFLOAT leaves. */
export class PlainText {
  readonly text: Bytes;

  constructor(text: Bytes) {
    this.text = text;
  }
}

/** A string that is edited in place, by APPEND, SETRANGE or the bit commands. Its encoding is always `raw`. */
export class RawString {
  /** The size that the keyspace last added to `used_memory`. Only the keyspace uses this. */
  accountedBytes = 0;
  length: number;
  /** As long as Redis's allocation could hold, and zero beyond `length`. */
  private contents: Bytes | Uint8Array;

  constructor(initial: Bytes | Uint8Array) {
    this.length = initial.length;
    if (initial.length <= LONGEST_KEPT_AS_TEXT)
      this.contents = typeof initial === 'string' ? initial : bytesFromArray(initial);
    else this.contents = typeof initial === 'string' ? bytesToArray(initial) : initial;
  }

  get allocatedBytes(): number {
    return allocatedStringBytes(this.contents.length);
  }

  /** For writing to directly. From then on the contents are an array, however short. */
  get buffer(): Uint8Array {
    if (typeof this.contents === 'string') this.contents = bytesToArray(this.contents);
    return this.contents;
  }

  /** For reading only. */
  get view(): Uint8Array {
    return typeof this.contents === 'string' ? bytesToArray(this.text) : this.contents.subarray(0, this.length);
  }

  get text(): Bytes {
    return this.slice(0, this.length);
  }

  /** Zero beyond the end. */
  byteAt(index: number): number {
    if (index >= this.length) return 0;
    return typeof this.contents === 'string' ? this.contents.charCodeAt(index) : this.contents[index];
  }

  slice(start: number, end: number): Bytes {
    const { contents, length } = this;
    return typeof contents === 'string'
      ? contents.slice(0, length).slice(start, end)
      : textFrom(this.view.subarray(start, end));
  }

  /** Pads with zeros up to `length`, leaving room to spare so that repeated appends copy little. */
  growTo(length: number, mostSpare = MOST_SPARE_BYTES): void {
    const { contents } = this;
    if (length > contents.length) {
      const stillFits = length <= stringCapacity(contents.length);
      const capacity = stringCapacity(stillFits ? length : length + Math.min(length, mostSpare));
      if (typeof contents === 'string' && capacity <= LONGEST_KEPT_AS_TEXT) {
        this.contents = spliced(contents, contents.length, contents.length, '\0'.repeat(capacity - contents.length));
      } else {
        const grown = new Uint8Array(capacity);
        grown.set(this.buffer);
        this.contents = grown;
      }
    }
    this.length = Math.max(this.length, length);
  }

  /** Inverts the bits of one byte that are set in `mask`. */
  flip(index: number, mask: number): void {
    if (typeof this.contents === 'string') this.write(index, String.fromCharCode(this.byteAt(index) ^ mask));
    else this.contents[index] ^= mask;
  }

  truncate(length: number): void {
    this.buffer.fill(0, length, this.length);
    this.length = length;
  }

  /** Overwrites from `offset` on, growing as needed. */
  write(offset: number, bytes: Bytes): void {
    this.growTo(offset + bytes.length);
    const { contents } = this;
    if (typeof contents === 'string') this.contents = spliced(contents, offset, offset + bytes.length, bytes);
    else for (let i = 0; i < bytes.length; i++) contents[offset + i] = bytes.charCodeAt(i);
  }

  /** Puts `inserted` in the place of `removed` bytes, moving what follows. */
  splice(offset: number, removed: number, inserted: number[]): void {
    const oldLength = this.length;
    const length = oldLength - removed + inserted.length;
    this.growTo(length, MOST_SPARE_BYTES_OF_SPLICE);
    this.buffer.copyWithin(offset + inserted.length, offset + removed, oldLength);
    this.buffer.set(inserted, offset);
    this.truncate(length);
  }

  /** Takes over `contents`, with no room to spare. */
  replace(contents: Uint8Array): void {
    this.contents = contents;
    this.length = contents.length;
  }

  clone(): RawString {
    return new RawString(this.contents.slice(0, this.length));
  }
}

/**
 * Nearly every string is stored bare, with no wrapper, because its encoding follows from its text and its key.
 * A counter is stored as a number. As with Redis's `int` encoding, a small one then takes only the place of the pointer.
 * An integer that SET stores stays text, so that GET has nothing to convert.
 */
export type StringValue = Bytes | number | PlainText | RawString;

/** What INCR and its kin store. */
export function counterOf(integer: Int64): StringValue {
  return typeof integer === 'number' ? integer : String(integer);
}

/** The integer of a string whose encoding is `int`. */
export function integerOf(value: unknown): Int64 | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? parseInt64(value) : undefined;
}

export function textOf(value: StringValue): Bytes {
  if (typeof value === 'string') return value;
  return typeof value === 'number' ? String(value) : value.text;
}

export function lengthOf(value: StringValue): number {
  return value instanceof RawString ? value.length : textOf(value).length;
}

/** Zero beyond the end. */
export function byteAt(value: StringValue, index: number): number {
  if (value instanceof RawString) return value.byteAt(index);
  const text = textOf(value);
  return index < text.length ? text.charCodeAt(index) : 0;
}

/** Costs only as much as the slice is long. */
export function sliceOf(value: StringValue, start: number, end: number): Bytes {
  return value instanceof RawString ? value.slice(start, end) : detach(textOf(value).slice(start, end));
}

/** For reading only: it may be the value's own storage. */
export function arrayOf(value: StringValue): Uint8Array {
  return value instanceof RawString ? value.view : bytesToArray(textOf(value));
}

/** Whether a string shares one allocation with its header. */
export type EmbeddingRule = (key: Bytes, text: Bytes) => boolean;

export function isEmbedded(key: Bytes, text: Bytes): boolean {
  return key.length + text.length <= MOST_EMBEDDED_BYTES;
}

export function stringEncoding(
  key: Bytes,
  value: StringValue,
  rule: EmbeddingRule = isEmbedded,
): 'int' | 'embstr' | 'raw' {
  if (value instanceof RawString) return 'raw';
  if (integerOf(value) !== undefined) return 'int';
  return rule(key, textOf(value)) ? 'embstr' : 'raw';
}
