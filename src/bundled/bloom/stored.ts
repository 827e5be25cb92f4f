// Checks for what comes from a dump, a chunk or a fixture. Any of them may be damaged, or written by hand.

import { bytesFromArray, bytesToArray } from '../../base/bytes.js';
import { ensure } from '../checks.js';

export function whole(name: string, value: unknown, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  const isSound = typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;
  ensure(isSound, `${name} must be a whole number from ${least} to ${most}`);
  return value;
}

/** A count that only statistics use. Redis keeps it in 64 bits; here it stops at the largest exact number. */
export function statistic(name: string, value: unknown): number {
  return Math.min(whole(name, typeof value === 'bigint' ? Number(value) : value, 0, 2 ** 64), Number.MAX_SAFE_INTEGER);
}

export function oneMore(count: number): number {
  return Math.min(count + 1, Number.MAX_SAFE_INTEGER);
}

export function finite(name: string, value: unknown): number {
  ensure(typeof value === 'number' && Number.isFinite(value), `${name} must be a finite number`);
  return value;
}

export function ofLength(name: string, bytes: Uint8Array, length: number): Uint8Array {
  ensure(bytes.length === length, `${name} must be ${length} bytes, not ${bytes.length}`);
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(bytesFromArray(bytes));
}

/** `length` has passed the size limit, so text of any other length is refused before it is decoded. */
export function fromBase64(name: string, text: unknown, length: number): Uint8Array {
  const fits = typeof text === 'string' && text.length === 4 * Math.ceil(length / 3);
  ensure(fits && /^[A-Za-z\d+/]*={0,2}$/.test(text), `${name} must be ${length} bytes in base64`);
  return ofLength(name, bytesToArray(atob(text)), length);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
