// Numbers as bytes, most significant first, for `struct` and `cmsgpack`.
import { type Bytes, bytesFromArray } from '../../base/bytes.js';

/** In bytes. */
const LONGEST_EXACT_INTEGER = 6;

const scratch = new Uint8Array(8);
const view = new DataView(scratch.buffer);

/** The low `size` bytes of the value's 64 bits. Any further bytes are zero. */
export function packInteger(value: number | bigint, size: number): Bytes {
  view.setBigInt64(0, BigInt(value));
  let bytes = '';
  for (let i = 8 - size; i < 8; i++) bytes += String.fromCharCode(i < 0 ? 0 : scratch[i]);
  return bytes;
}

export function unpackInteger(bytes: Bytes, isSigned: boolean): number {
  if (bytes.length <= LONGEST_EXACT_INTEGER) {
    let small = 0;
    for (let i = 0; i < bytes.length; i++) small = small * 256 + bytes.charCodeAt(i);
    return isSigned && bytes.charCodeAt(0) >= 0x80 ? small - 256 ** bytes.length : small;
  }
  const bits = Math.min(bytes.length, 8) * 8;
  let value = 0n;
  for (let i = 0; i < bytes.length; i++) value = (value << 8n) | BigInt(bytes.charCodeAt(i));
  return Number(isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
}

export function packFloat(value: number, size: number): Bytes {
  if (size === 4) view.setFloat32(0, value);
  else view.setFloat64(0, value);
  // The NaN that arithmetic gives on x86-64 has its sign bit set.
  if (Number.isNaN(value)) scratch[0] |= 0x80;
  return bytesFromArray(scratch.subarray(0, size));
}

export function unpackFloat(bytes: Bytes): number {
  for (let i = 0; i < bytes.length; i++) scratch[i] = bytes.charCodeAt(i);
  return bytes.length === 4 ? view.getFloat32(0) : view.getFloat64(0);
}
