import { type Bytes, bytesFromArray, bytesToArray } from '../base/bytes.js';
import { parseInt64 } from '../base/integers.js';
import { allocatedStringBytes } from './memory.js';

/** Key and value share one allocation while their lengths add up to no more than this. */
const MOST_EMBEDDED_BYTES = 41;
const MOST_SPARE_BYTES = 1024 * 1024;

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
  /** Zero beyond `length`. */
  buffer: Uint8Array;

  constructor(initial: Bytes | Uint8Array) {
    this.buffer = typeof initial === 'string' ? bytesToArray(initial) : initial;
    this.length = initial.length;
  }

  get bytes(): number {
    return allocatedStringBytes(this.buffer.length);
  }

  get text(): Bytes {
    return bytesFromArray(this.buffer.subarray(0, this.length));
  }

  /** Pads with zeros up to `length`, leaving room to spare so that repeated appends copy little. */
  growTo(length: number): void {
    if (length > this.buffer.length) {
      const grown = new Uint8Array(length + Math.min(length, Math.max(MOST_SPARE_BYTES, length >> 3)));
      grown.set(this.buffer);
      this.buffer = grown;
    }
    this.length = Math.max(this.length, length);
  }

  clone(): RawString {
    return new RawString(this.buffer.slice(0, this.length));
  }
}

/** Nearly every string is stored bare, with no wrapper, because its encoding follows from its text and its key. */
export type StringValue = Bytes | PlainText | RawString;

export function textOf(value: StringValue): Bytes {
  return typeof value === 'string' ? value : value.text;
}

export function stringEncoding(key: Bytes, value: StringValue): 'int' | 'embstr' | 'raw' {
  if (value instanceof RawString) return 'raw';
  if (typeof value === 'string' && parseInt64(value) !== undefined) return 'int';
  return key.length + textOf(value).length <= MOST_EMBEDDED_BYTES ? 'embstr' : 'raw';
}
