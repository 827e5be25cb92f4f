import { type Bytes, beforeNul } from './bytes.js';
import { parseInt64 } from './integers.js';

const LONGEST_UINT64_TEXT = 20;

/**
 * Reads an unsigned 64-bit integer as loosely as Redis reads cursors and the halves of stream ids: leading spaces,
 * zeros and `+` pass. So does a negative number, wrapped around, unless it is written in the canonical way.
 */
export function parseUint64(argument: Bytes): bigint | undefined {
  const text = beforeNul(argument);
  const canonical = parseInt64(text);
  if (canonical !== undefined) return canonical < 0 ? undefined : BigInt(canonical);
  const parts = /^[ \t-\r]*([+-]?)(\d+)$/.exec(text);
  const digits = parts?.[2].replace(/^0+(?=\d)/, '');
  if (digits === undefined || digits.length > LONGEST_UINT64_TEXT || BigInt(digits) >= 2n ** 64n) return undefined;
  return BigInt.asUintN(64, parts![1] === '-' ? -BigInt(digits) : BigInt(digits));
}
