import type { Bytes } from '../../base/bytes.js';
import { spend } from './budget.js';
import type { Value } from './values.js';

const MOST_DIGITS = 100;
const CONVERSION_STEPS = 40;

/** JavaScript rounds an exact half away from zero, where C rounds it to the even digit. */
function roundHalfToEven(digitsTo: (places: number) => string, places: number): string {
  const longer = digitsTo(places + 1);
  const tie = /5(e|$)/.test(longer) ? /^(.*[02468])\.?5(e.*)?$/.exec(longer) : null;
  if (tie === null || digitsTo(MOST_DIGITS).replace(/0*(e.*)?$/, '$1') !== longer) return digitsTo(places);
  return tie[1] + (tie[2] ?? '');
}

/** C's `%.{places}f`, for a finite number that is not negative. */
export function fixedNotation(value: number, places: number): string {
  if (value < 1e21) return roundHalfToEven((count) => value.toFixed(count), places);
  return BigInt(value) + (places > 0 ? `.${'0'.repeat(places)}` : '');
}

/** C's `%.{places}e`, for a finite number that is not negative. */
export function exponentNotation(value: number, places: number): string {
  return roundHalfToEven((count) => value.toExponential(count), places).replace(/(e[+-])(\d)$/, '$10$2');
}

/** C's `%.{precision}g`, for a finite number that is not negative. */
export function generalNotation(value: number, precision: number, keepZeros = false): string {
  const digits = Math.max(precision, 1);
  const scientific = exponentNotation(value, digits - 1);
  const exponent = Number(scientific.slice(scientific.indexOf('e') + 1));
  const text =
    exponent < -4 || exponent >= digits ? scientific : fixedNotation(value, Math.min(digits - 1 - exponent, 99));
  return keepZeros || !text.includes('.') ? text : text.replace(/\.?0*(e.*)?$/, '$1');
}

/** JavaScript hides a NaN's sign. The NaN that arithmetic gives on x86-64 is the negative one. */
export function hasMinusSign(value: number): boolean {
  return value < 0 || Object.is(value, -0) || Number.isNaN(value);
}

export function nonFiniteName(value: number): string {
  return Number.isNaN(value) ? 'nan' : 'inf';
}

/** Lua prints numbers with `%.14g`. */
export function formatNumber(value: number, precision = 14): Bytes {
  spend(CONVERSION_STEPS);
  // Where JavaScript's shortest form has no exponent and needs no rounding, it is C's too.
  const shortest = String(value);
  if (shortest.length <= precision && Math.abs(value) >= 1e-4 && Math.abs(value) < 1e14) return shortest;
  spend(4 * CONVERSION_STEPS);
  const magnitude = Number.isFinite(value) ? generalNotation(Math.abs(value), precision) : nonFiniteName(value);
  return hasMinusSign(value) ? `-${magnitude}` : magnitude;
}

const NUMBER =
  /([+-]?)(?:0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?|((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)|(inf(?:inity)?)|nan(?:\(\w*\))?)/iy;

/** C's `strtod`: the longest number that begins at `start`, and where it ends. */
export function scanNumber(text: Bytes, start: number): [value: number, end: number] | undefined {
  NUMBER.lastIndex = start;
  const match = NUMBER.exec(text);
  if (match === null) return undefined;
  const [whole, sign, hex, hexFraction = '', exponent = '0', decimal, infinity] = match;
  let magnitude = infinity === undefined ? Number(decimal) : Infinity;
  if (hex !== undefined) {
    const digits = Number.parseInt(hex + hexFraction, 16);
    magnitude = digits && digits * 2 ** (Number(exponent) - 4 * hexFraction.length);
  }
  return [sign === '-' ? -magnitude : magnitude, start + whole.length];
}

function parseNumber(text: Bytes): number | undefined {
  // Most text that is no number shows it at once, however long it is.
  const mayBeNumber = /^(?:[ \t-\r\d+.-]|inf|nan)/i.test(text);
  spend(CONVERSION_STEPS + (mayBeNumber ? text.length : 0));
  if (!mayBeNumber) return undefined;
  if (/^-?\d+$/.test(text)) return Number(text);
  const number = scanNumber(text, Math.max(0, text.search(/[^ \t-\r]/)));
  return number !== undefined && /^[ \t-\r]*(\0|$)/.test(text.slice(number[1])) ? number[0] : undefined;
}

/** A number, or a string that reads as one. */
export function toNumber(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? parseNumber(value) : undefined;
}

/** A string, or a number as it prints. */
export function toBytes(value: Value): Bytes | undefined {
  if (typeof value === 'string') return value;
  return typeof value === 'number' ? formatNumber(value) : undefined;
}

/** C's cast to a 64-bit integer on x86-64, where whatever does not fit becomes the lowest integer. */
export function truncate(value: number): number {
  return Math.abs(value) < 2 ** 63 ? Math.trunc(value) + 0 : -(2 ** 63);
}

/** C's cast to an unsigned 64-bit integer on x86-64. */
export function truncateUnsigned(value: number): bigint {
  if (value >= 2 ** 64) return 0n;
  return BigInt.asUintN(64, BigInt(value >= 2 ** 63 ? value : truncate(value)));
}
