import type { Bytes } from './bytes.js';
import { type Int64, narrow, parseInt64 } from './integers.js';

// How one element of a listpack is written, byte for byte as in Redis: a tag, the contents, and the size of those two.
//
//     "cat"     83 63 61 74 04       the tag says "text of 3 bytes"
//     "7"       07 01                an integer below 128 is its own tag
//     "70000"   f2 70 11 01 04       the tag says "an integer of 3 bytes"
//
// The tag tells where the next element starts. The size at the end tells that element where this one starts.
// An offset is where an element starts in `packed`, a run of such elements.

/** A tag below `string6` is itself a small number, and the next three hold the top of a length or number. */
export const TAG = { string6: 0x80, int13: 0xc0, string12: 0xe0, string32: 0xf0, int16: 0xf1 } as const;
/** The bytes of the integers whose tags start at `int16`. */
export const INTEGER_WIDTHS: readonly number[] = [2, 3, 4, 8];

/** The bytes of a whole element that is an integer, or 0 for a text. */
const BYTES_BY_TAG = new Uint8Array(256).fill(2, 0, TAG.string6).fill(3, TAG.int13, TAG.string12);
for (const [index, width] of INTEGER_WIDTHS.entries()) BYTES_BY_TAG[TAG.int16 + index] = width + 2;

/** See the note in bytes.ts. */
const charCodeAt = String.prototype.charCodeAt;
const fromCodes = String.fromCharCode;

/** Text that reads as an integer is packed as one. */
export function packElement(element: Bytes): Bytes {
  const integer = parseInt64(element);
  return integer === undefined ? packText(element) : packInteger(integer);
}

export function packText(text: Bytes): Bytes {
  if (text.length < 2 ** 6) return fromCodes(TAG.string6 | text.length) + text + fromCodes(text.length + 1);
  const tag = textTag(text.length);
  return tag + text + packSize(tag.length + text.length);
}

export function packInteger(integer: Int64): Bytes {
  const tagged = taggedInteger(integer);
  return tagged + fromCodes(tagged.length);
}

/** What comes before a text of this length. */
export function textTag(length: number): Bytes {
  if (length < 2 ** 6) return fromCodes(TAG.string6 | length);
  if (length < 2 ** 12) return fromCodes(TAG.string12 | (length >> 8), length & 0xff);
  return fromCodes(TAG.string32) + packWord(length, 4);
}

/** An integer's tag and contents. */
export function taggedInteger(integer: Int64): Bytes {
  const small = Number(integer);
  if (small >= 0 && small < TAG.string6) return fromCodes(small);
  const size = small < 0 ? -small - 1 : small;
  if (size < 2 ** 12) return fromCodes(TAG.int13 | ((small >> 8) & 0x1f), small & 0xff);
  const index = size < 2 ** 15 ? 0 : size < 2 ** 23 ? 1 : size < 2 ** 31 ? 2 : 3;
  return fromCodes(TAG.int16 + index) + packLittleEndian(integer, INTEGER_WIDTHS[index]);
}

/** Seven bits to a byte, the highest first. Every byte but the first has its top bit set. */
function packSize(size: number): Bytes {
  return size < 128 ? fromCodes(size) : packSize(size >>> 7) + fromCodes(128 | (size & 0x7f));
}

/** Where the element after the one at `offset` starts. */
export function offsetAfter(packed: Bytes, offset: number): number {
  return offset + elementBytes(packed, offset, charCodeAt.call(packed, offset));
}

/** In a listpack of pairs, where the pair after the one at `offset` starts. */
export function pairAfter(packed: Bytes, offset: number): number {
  return offsetAfter(packed, offsetAfter(packed, offset));
}

function elementBytes(packed: Bytes, offset: number, tag: number): number {
  if (isShortText(tag)) return tag - TAG.string6 + 2;
  return BYTES_BY_TAG[tag] || longTextBytes(packed, offset, tag);
}

function longTextBytes(packed: Bytes, offset: number, tag: number): number {
  const size = tagBytes(tag) + textLength(packed, offset, tag);
  return size + sizeBytes(size);
}

/** Where the element that ends at `offset` starts. */
export function offsetBefore(packed: Bytes, offset: number): number {
  for (let at = offset - 1, size = 0, shift = 0; ; at--, shift += 7) {
    const byte = charCodeAt.call(packed, at);
    size |= (byte & 0x7f) << shift;
    if (byte < 128) return at - size;
  }
}

/** Where element `index` of `size` starts. It steps from whichever end is nearer. An index of `size` gives the end. */
export function offsetOfIndex(packed: Bytes, size: number, index: number): number {
  const isNearStart = index <= size / 2;
  let offset = isNearStart ? 0 : packed.length;
  if (isNearStart) for (let i = 0; i < index; i++) offset = offsetAfter(packed, offset);
  else for (let i = size; i > index; i--) offset = offsetBefore(packed, offset);
  return offset;
}

/** In a listpack of pairs, how many lie before `offset`. */
export function pairsBefore(packed: Bytes, offset: number): number {
  let count = 0;
  for (let at = 0; at < offset; at = pairAfter(packed, at)) count++;
  return count;
}

/** The element as it is stored: text or an integer. To V8 a long text is a view, which keeps all of `packed` alive. */
export function contentsAt(packed: Bytes, offset: number): Bytes | Int64 {
  const tag = charCodeAt.call(packed, offset);
  if (tag < TAG.string6) return tag;
  if (tag > TAG.string32) return littleEndianAt(packed, offset + 1, INTEGER_WIDTHS[tag - TAG.int16]);
  if (tag >= TAG.int13 && tag < TAG.string12) return (((tag << 8) | charCodeAt.call(packed, offset + 1)) << 19) >> 19;
  const start = offset + tagBytes(tag);
  return packed.slice(start, start + textLength(packed, offset, tag));
}

/** The offset of `element` from `from` on, or -1: Redis's `lpFind`. With `inPairs`, only the first of each pair counts. */
export function findElement(packed: Bytes, element: Bytes, from: number, inPairs: boolean): number {
  const contents = parseInt64(element) ?? element;
  if (typeof contents === 'string' && element.length > 0 && element.length < 2 ** 6) {
    return findShortText(packed, element, from, inPairs);
  }
  for (let offset = from; offset < packed.length; ) {
    if (holdsAt(packed, offset, contents)) return offset;
    offset = offsetAfter(packed, inPairs ? offsetAfter(packed, offset) : offset);
  }
  return -1;
}

/** The usual search. Only a text of the same length has the same tag, and names tend to differ in their last byte. */
function findShortText(packed: Bytes, text: Bytes, from: number, inPairs: boolean): number {
  const { length } = text;
  const last = charCodeAt.call(text, length - 1);
  for (let offset = from, end = packed.length; offset < end; ) {
    const tag = charCodeAt.call(packed, offset);
    if (tag === TAG.string6 + length) {
      if (charCodeAt.call(packed, offset + length) === last && repeats(packed, offset + 1, text, length - 1))
        return offset;
      offset += length + 2;
    } else offset += elementBytes(packed, offset, tag);
    if (inPairs) offset = offsetAfter(packed, offset);
  }
  return -1;
}

/** Whether the element at `offset` is this text or integer. It unpacks no text. */
function holdsAt(packed: Bytes, offset: number, contents: Bytes | Int64): boolean {
  const tag = charCodeAt.call(packed, offset);
  if (typeof contents !== 'string') return !isText(tag) && contentsAt(packed, offset) === contents;
  if (!isText(tag) || textLength(packed, offset, tag) !== contents.length) return false;
  return repeats(packed, offset + tagBytes(tag), contents, contents.length);
}

/** Whether the `count` bytes from `start` on are the first ones of `text`. */
function repeats(packed: Bytes, start: number, text: Bytes, count: number): boolean {
  let i = count - 1;
  while (i >= 0 && charCodeAt.call(packed, start + i) === charCodeAt.call(text, i)) i--;
  return i < 0;
}

/** The element as it was given. */
export function elementAt(packed: Bytes, offset: number): Bytes {
  const tag = charCodeAt.call(packed, offset);
  if (isShortText(tag)) return packed.slice(offset + 1, offset + 1 + tag - TAG.string6);
  return String(contentsAt(packed, offset));
}

export function isTextAt(packed: Bytes, offset: number): boolean {
  return isText(charCodeAt.call(packed, offset));
}

/** Where the bytes of the text at `offset` start, behind its tag. */
export function textStart(packed: Bytes, offset: number): number {
  return offset + tagBytes(charCodeAt.call(packed, offset));
}

function isShortText(tag: number): boolean {
  return (tag & TAG.int13) === TAG.string6;
}

function isText(tag: number): boolean {
  return isShortText(tag) || (tag >= TAG.string12 && tag <= TAG.string32);
}

function tagBytes(tag: number): number {
  return tag < TAG.int13 ? 1 : tag < TAG.string32 ? 2 : 5;
}

function textLength(packed: Bytes, offset: number, tag: number): number {
  if (tag < TAG.int13) return tag - TAG.string6;
  if (tag < TAG.string32) return ((tag - TAG.string12) << 8) | charCodeAt.call(packed, offset + 1);
  return wordAt(packed, offset + 1, 4);
}

/** How many bytes it takes to write an element's size at its end. */
export function sizeBytes(size: number): number {
  return Math.ceil((32 - Math.clz32(size)) / 7);
}

/** A signed integer in two to four bytes, or in eight, the lowest byte first. */
export function packLittleEndian(integer: Int64, width: number): Bytes {
  if (width <= 4) return packWord(Number(integer), width);
  if (typeof integer === 'number') return packWord(integer, 4) + packWord(Math.floor(integer / 2 ** 32), 4);
  return packWord(Number(BigInt.asIntN(32, integer)), 4) + packWord(Number(integer >> 32n), 4);
}

export function littleEndianAt(bytes: Bytes, offset: number, width: number): Int64 {
  if (width <= 4) return wordAt(bytes, offset, width);
  const low = wordAt(bytes, offset, 4) >>> 0;
  const high = wordAt(bytes, offset + 4, 4);
  const integer = high * 2 ** 32 + low;
  return Number.isSafeInteger(integer) ? integer : narrow((BigInt(high) << 32n) + BigInt(low));
}

function packWord(word: number, width: number): Bytes {
  const bytes = fromCodes(word & 0xff, (word >> 8) & 0xff, (word >> 16) & 0xff, word >>> 24);
  return width === 4 ? bytes : bytes.slice(0, width);
}

/** A signed integer of two to four bytes. */
export function wordAt(bytes: Bytes, offset: number, width: number): number {
  const two = charCodeAt.call(bytes, offset) | (charCodeAt.call(bytes, offset + 1) << 8);
  if (width === 2) return (two << 16) >> 16;
  const three = two | (charCodeAt.call(bytes, offset + 2) << 16);
  return width === 3 ? (three << 8) >> 8 : three | (charCodeAt.call(bytes, offset + 3) << 24);
}
