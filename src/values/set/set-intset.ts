import { type Bytes, spliced } from '../../base/bytes.js';
import { INT32_MAX, INT32_MIN, type Int64 } from '../../base/integers.js';
import { littleEndianAt, packLittleEndian } from '../../base/listpack-elements.js';

/**
 * A small set of integers, in ascending order. All are equally wide, so it can be searched by halving.
 * The first item is that width: the bytes of the widest integer that the set has ever held.
 *
 * It is packed as in Redis, in a bare string, since an object around it would take more memory than a few integers do.
 * Each edit copies the string. So a set that a raised limit lets grow large moves to an array, which is edited in place.
 */
export type Intset = Bytes | Int64[];

export const EMPTY_INTSET: Intset = '\x02';

const HEADER_BYTES = 8;
/** The default of `set-max-intset-entries`. */
const MOST_PACKED = 512;

/** See the note in bytes.ts. */
const charCodeAt = String.prototype.charCodeAt;

/** `integers` must ascend, and fit `width`. */
export function intsetOf(integers: readonly Int64[], width: number): Intset {
  if (integers.length > MOST_PACKED) return [width, ...integers];
  return [String.fromCharCode(width), ...integers.map((integer) => packLittleEndian(integer, width))].join('');
}

export function intsetWidth(intset: Intset): number {
  return typeof intset === 'string' ? charCodeAt.call(intset, 0) : (intset[0] as number);
}

export function intsetSize(intset: Intset): number {
  return typeof intset === 'string' ? (intset.length - 1) / intsetWidth(intset) : intset.length - 1;
}

export function intsetBytes(intset: Intset): number {
  return HEADER_BYTES + intsetSize(intset) * intsetWidth(intset);
}

export function integerAt(intset: Intset, index: number, width: number = intsetWidth(intset)): Int64 {
  return typeof intset === 'string' ? littleEndianAt(intset, 1 + index * width, width) : intset[1 + index];
}

export function integersOf(intset: Intset): Int64[] {
  const integers: Int64[] = [];
  for (let index = 0, size = intsetSize(intset); index < size; index++) integers.push(integerAt(intset, index));
  return integers;
}

export function hasInteger(intset: Intset, integer: Int64): boolean {
  return search(intset, integer) >= 0;
}

/** The intset to keep in place of this one, or undefined if the integer is there already. */
export function withInteger(intset: Intset, integer: Int64): Intset | undefined {
  const place = ~search(intset, integer);
  if (place < 0) return undefined;
  const width = Math.max(intsetWidth(intset), widthOf(integer));
  if (typeof intset !== 'string') {
    intset[0] = width;
    intset.splice(1 + place, 0, integer);
    return intset;
  }
  if (width > intsetWidth(intset) || intsetSize(intset) === MOST_PACKED) {
    return intsetOf(integersOf(intset).toSpliced(place, 0, integer), width);
  }
  const offset = 1 + place * width;
  return spliced(intset, offset, offset, packLittleEndian(integer, width));
}

/** The intset to keep in place of this one, or undefined if the integer is not there. */
export function withoutInteger(intset: Intset, integer: Int64): Intset | undefined {
  const index = search(intset, integer);
  if (index < 0) return undefined;
  if (typeof intset !== 'string') {
    intset.splice(1 + index, 1);
    return intset;
  }
  const width = intsetWidth(intset);
  return spliced(intset, 1 + index * width, 1 + (index + 1) * width, '');
}

function widthOf(integer: Int64): number {
  if (integer >= -(2 ** 15) && integer < 2 ** 15) return 2;
  return integer >= INT32_MIN && integer <= INT32_MAX ? 4 : 8;
}

/** The index of `integer`. If it is missing, the result is negative: `~place`, for the place where it would go. */
function search(intset: Intset, integer: Int64): number {
  const width = intsetWidth(intset);
  let low = 0;
  let high = intsetSize(intset);
  while (low < high) {
    const middle = (low + high) >>> 1;
    const other = integerAt(intset, middle, width);
    if (other === integer) return middle;
    if (other < integer) low = middle + 1;
    else high = middle;
  }
  return ~low;
}
