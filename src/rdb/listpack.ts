import type { Bytes } from '../base/bytes.js';
import { type Int64, parseInt64 } from '../base/integers.js';
import { ByteReader } from './byte-reader.js';
import { ByteWriter, fitsBits } from './byte-writer.js';
import { ensure } from './errors.js';

// A listpack is its size in four bytes, its element count in two, the elements, and an end mark. An element is a tag,
// its contents, and then the size of those two, seven bits to a byte, for walking backwards.

export type Element = Bytes | Int64;

/** The tags. One below `string6` is itself a small number, and the next three hold the top of a length or number. */
const TAG = { string6: 0x80, int13: 0xc0, string12: 0xe0, string32: 0xf0, int16: 0xf1, end: 0xff } as const;
/** The bytes of the integers whose tags start at `int16`. */
const INTEGER_WIDTHS = [2, 3, 4, 8];
const HEADER_BYTES = 6;
const UNCOUNTED = 0xffff;
const DAMAGED = 'a listpack is damaged';

/** Decodes an element at a time, so that a fault is met before memory is spent on what follows it. */
export class ListpackReader {
  /** How many elements are still to be read. */
  remaining: number;
  private readonly input: ByteReader;

  constructor(bytes: Uint8Array) {
    this.input = new ByteReader(bytes.subarray(0, -1), DAMAGED);
    ensure(this.input.unsigned(4) === bytes.length && bytes.at(-1) === TAG.end, DAMAGED);
    const stated = this.input.unsigned(2);
    this.remaining = stated === UNCOUNTED ? this.countElements() : stated;
    this.checkCount();
  }

  /** How many groups of `width` elements are still to be read. */
  groupsOf(width: number): number {
    ensure(this.remaining % width === 0, 'a listpack ends in the middle of an entry');
    return this.remaining / width;
  }

  text(): Bytes {
    return String(this.next());
  }

  integer(): Int64 {
    const element = this.next();
    const integer = typeof element === 'string' ? parseInt64(element) : element;
    ensure(integer !== undefined, 'a listpack has text where a number belongs');
    return integer;
  }

  private next(): Element {
    const element = this.element();
    this.remaining--;
    this.checkCount();
    return element;
  }

  private checkCount(): void {
    ensure((this.remaining === 0) === (this.input.remaining === 0), 'a listpack miscounts its elements');
  }

  private countElements(): number {
    let count = 0;
    for (; this.input.remaining > 0; count++) this.element();
    this.input.offset = HEADER_BYTES;
    return count;
  }

  private element(): Element {
    const { input } = this;
    const start = input.offset;
    const element = this.contents(input.byte());
    const size = input.offset - start;
    // Read until it adds up, since releases differ on how many bytes a size of 2^14 - 1 or 2^21 - 1 takes.
    let echoed = input.byte();
    while (echoed < size) echoed = echoed * 128 + (input.byte() - 128);
    ensure(echoed === size, DAMAGED);
    return element;
  }

  private contents(tag: number): Element {
    const { input } = this;
    if (tag < TAG.string6) return tag;
    if (tag < TAG.int13) return input.text(tag - TAG.string6);
    if (tag < TAG.string12) return (((tag << 8) | input.byte()) << 19) >> 19;
    if (tag < TAG.string32) return input.text(((tag - TAG.string12) << 8) | input.byte());
    if (tag === TAG.string32) return input.text(input.unsigned(4));
    ensure(tag - TAG.int16 < INTEGER_WIDTHS.length, DAMAGED);
    return input.signed(INTEGER_WIDTHS[tag - TAG.int16]);
  }
}

/** Text that reads as an integer is packed as one. */
export function packListpack(elements: readonly Element[]): Uint8Array {
  const output = new ByteWriter();
  output.littleEndian(0, 4);
  output.littleEndian(Math.min(elements.length, UNCOUNTED), 2);
  for (const element of elements) {
    const start = output.size;
    const contents = typeof element === 'string' ? (parseInt64(element) ?? element) : element;
    if (typeof contents === 'string') packText(output, contents);
    else packInteger(output, contents);
    packSize(output, output.size - start);
  }
  output.byte(TAG.end);
  const packed = output.written;
  for (let i = 0; i < 4; i++) packed[i] = packed.length >>> (8 * i);
  return packed;
}

function packText(output: ByteWriter, text: Bytes): void {
  const { length } = text;
  if (length < 2 ** 6) {
    output.byte(TAG.string6 | length);
  } else if (length < 2 ** 12) {
    output.byte(TAG.string12 | (length >> 8));
    output.byte(length & 0xff);
  } else {
    output.byte(TAG.string32);
    output.littleEndian(length, 4);
  }
  output.raw(text);
}

function packInteger(output: ByteWriter, integer: Int64): void {
  if (integer >= 0 && integer < TAG.string6) {
    output.byte(Number(integer));
  } else if (fitsBits(integer, 13)) {
    output.byte(TAG.int13 | ((Number(integer) >> 8) & 0x1f));
    output.byte(Number(integer) & 0xff);
  } else {
    const index = INTEGER_WIDTHS.findIndex((width) => fitsBits(integer, 8 * width));
    output.byte(TAG.int16 + index);
    output.littleEndian(integer, INTEGER_WIDTHS[index]);
  }
}

/** The highest bits come first, and every later byte has its top bit set. */
function packSize(output: ByteWriter, size: number): void {
  if (size < 128) {
    output.byte(size);
  } else {
    packSize(output, size >>> 7);
    output.byte(128 | (size & 0x7f));
  }
}
