import type { Bytes } from './bytes.js';

/** A 64-bit integer: a `number` whenever that is exact, a `bigint` beyond ±(2^53 - 1). Never rounded. */
export type Int64 = number | bigint;

export const INT64_MAX = 2n ** 63n - 1n;
export const INT64_MIN = -(2n ** 63n);
export const UINT64_MAX = 2n ** 64n - 1n;
export const INT32_MAX = 2 ** 31 - 1;
export const INT32_MIN = -(2 ** 31);

const MINUS = 0x2d;
const ZERO = 0x30;
const LONGEST_INT64_TEXT = 20;
const ALWAYS_EXACT_DIGITS = 15;

/** See the note in bytes.ts. */
const charCodeAt = String.prototype.charCodeAt;

/** The one form of `value` that the engine uses, so that `===` compares integers. */
export function narrow(value: bigint): Int64 {
  return value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

/** `value` as an Int64, or undefined if it does not fit. */
export function checkedInt64(value: bigint): Int64 | undefined {
  return value < INT64_MIN || value > INT64_MAX ? undefined : narrow(value);
}

/** Reads an integer only in the form Redis prints it: no `+`, leading zero, `-0`, space, point or exponent. */
export function parseInt64(text: Bytes): Int64 | undefined {
  const length = text.length;
  if (length === 0 || length > LONGEST_INT64_TEXT) return undefined;
  const start = charCodeAt.call(text, 0) === MINUS ? 1 : 0;
  if (start === length) return undefined;
  if (charCodeAt.call(text, start) === ZERO) return length === 1 ? 0 : undefined;
  let magnitude = 0;
  for (let i = start; i < length; i++) {
    const digit = charCodeAt.call(text, i) - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    magnitude = magnitude * 10 + digit;
  }
  if (length - start > ALWAYS_EXACT_DIGITS) return checkedInt64(BigInt(text));
  return start === 1 ? -magnitude : magnitude;
}

/** The exact sum, or undefined on overflow. */
export function addInt64(a: Int64, b: Int64): Int64 | undefined {
  if (typeof a === 'number' && typeof b === 'number') {
    const sum = a + b;
    if (Number.isSafeInteger(sum)) return sum;
  }
  return checkedInt64(BigInt(a) + BigInt(b));
}

/** The exact product, or undefined on overflow. */
export function multiplyInt64(a: Int64, b: Int64): Int64 | undefined {
  if (typeof a === 'number' && typeof b === 'number') {
    const product = a * b;
    if (Number.isSafeInteger(product)) return product;
  }
  return checkedInt64(BigInt(a) * BigInt(b));
}
