import type { Bytes } from '../base/bytes.js';

/** Node's native way to copy a range of bytes into a byte string. */
export function readBytes(array: Uint8Array, start: number, end: number): Bytes {
  const buffer = Buffer.isBuffer(array) ? array : Buffer.from(array.buffer, array.byteOffset, array.length);
  return buffer.toString('latin1', start, end);
}
