import { type Bytes, beforeNul } from './bytes.js';
import { type FloatFormat, type FloatLiteral, readFloatLiteral, roundLiteral, spellsInfinity } from './float-syntax.js';
import { type Decimal, grisu2 } from './grisu.js';
import { parseInt64 } from './integers.js';

const DOUBLE: FloatFormat = { precision: 53, minExponent: -1074, maxExponent: 971 };
/** Too short to overflow or vanish, and read alike by C and JavaScript. */
const EVERYDAY_NUMBER = /^-?\d{1,20}(?:\.\d{1,20})?$/;
const LEADING_SPACE = /^[ \t\n\v\f\r]+/;
const LARGEST_PRINTED_IN_FULL = 2 ** 62;

/** C's `strtod` over the whole text, less NaN. `outOfRange` decides the fate of a number that overflows or vanishes. */
function readDouble(text: Bytes, outOfRange: 'refuse' | 'saturate'): number | undefined {
  if (EVERYDAY_NUMBER.test(text)) return Number(text);
  if (spellsInfinity(text)) return text[0] === '-' ? -Infinity : Infinity;
  const literal = readFloatLiteral(text);
  if (!literal) return undefined;
  let value: number;
  if (literal.base === 10) value = Number(text);
  else {
    const { negative, significand, exponent } = roundLiteral(literal, DOUBLE);
    value = (negative ? -1 : 1) * Number(significand) * 2 ** exponent;
  }
  const lost = !Number.isFinite(value) || (value === 0 && literal.digits !== '');
  return lost && outOfRange === 'refuse' && !escapesRangeCheck(literal) ? undefined : value;
}

/** Redis 8.8 takes `2e308` as infinity and `1e-330` as zero, though it refuses `1e309` and `1e-343`. */
function escapesRangeCheck({ base, digits, exponent }: FloatLiteral): boolean {
  return base === 10 && digits.length <= 19 && exponent >= -342 && exponent <= 308;
}

/** Reads a score: decimal, hexadecimal or infinite, with no spaces, and neither too large nor too small for a double. */
export function parseDouble(text: Bytes): number | undefined {
  const whole = parseInt64(text);
  return typeof whole === 'number' ? whole : readDouble(text, 'refuse');
}

/**
 * Reads the bound of a score range, after any `(`. Unlike a score it may be empty (zero), start with spaces,
 * end at a NUL, or lie beyond a double's range.
 */
export function parseDoubleLoosely(text: Bytes): number | undefined {
  const visible = beforeNul(text);
  return visible === '' ? 0 : readDouble(visible.replace(LEADING_SPACE, ''), 'saturate');
}

function formatSpecial(value: number): Bytes {
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  if (Number.isNaN(value)) return 'nan';
  return value > 0 ? 'inf' : '-inf';
}

function plain({ digits, exponent }: Decimal): string {
  if (exponent >= 0) return digits + '0'.repeat(exponent);
  const padded = digits.padStart(1 - exponent, '0');
  return `${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

function scientific(digits: string, magnitude: number, exponentWidth: number): string {
  const fraction = digits.length > 1 ? `.${digits.slice(1)}` : '';
  const power = String(Math.abs(magnitude)).padStart(exponentWidth, '0');
  return `${digits[0]}${fraction}e${magnitude < 0 ? '-' : '+'}${power}`;
}

function isThousandths(size: number): boolean {
  return size < 1e9 && Math.round(size * 1000) / 1000 === size;
}

/** The length of `formatDouble` for a short fraction such as a price, without the cost of printing it. Else undefined. */
export function shortFractionLength(value: number): number | undefined {
  const size = Math.abs(value);
  if (Number.isInteger(size) || !isThousandths(size)) return undefined;
  const thousandths = Math.round(size * 1000) - Math.floor(size) * 1000;
  let length = thousandths % 100 === 0 ? '0.1'.length : thousandths % 10 === 0 ? '0.01'.length : '0.001'.length;
  for (let power = 10; power <= size; power *= 10) length++;
  return value < 0 ? length + 1 : length;
}

/** A double as Redis writes it in a reply. */
export function formatDouble(value: number): Bytes {
  if (value === 0 || !Number.isFinite(value)) return formatSpecial(value);
  if (Number.isSafeInteger(value)) return String(value);
  const size = Math.abs(value);
  if (Number.isInteger(value) && size <= LARGEST_PRINTED_IN_FULL) return String(BigInt(value));
  // A number of thousandths lies too far from a midpoint between doubles for Grisu2 to miss its short form.
  if (isThousandths(size)) return String(value);

  const decimal = grisu2(size);
  const { digits, exponent } = decimal;
  const magnitude = exponent + digits.length - 1;
  const isPlain = exponent >= 0 ? exponent <= 7 : exponent >= -6 || Math.abs(magnitude) <= 3;
  return (value < 0 ? '-' : '') + (isPlain ? plain(decimal) : scientific(digits, magnitude, 1));
}

/** A double as C's `%.17g` writes it, which is how ZSCAN shows the scores of a skiplist. */
export function formatDouble17(value: number): Bytes {
  if (value === 0 || !Number.isFinite(value)) return formatSpecial(value);
  if (Number.isSafeInteger(value)) return String(value);
  const size = Math.abs(value);
  // JavaScript rounds an exact tie up, C to the even digit. Cutting a tie that follows an even digit mends that.
  const exact = size.toExponential(100);
  const [mantissa, power] = (/^.{17}[02468]50*e/.test(exact) ? exact : size.toExponential(16)).split('e');
  const digits = mantissa.replace('.', '').slice(0, 17).replace(/0+$/, '');
  const magnitude = Number(power);
  const isPlain = magnitude >= -4 && magnitude < 17;
  const text = isPlain ? plain({ digits, exponent: magnitude - digits.length + 1 }) : scientific(digits, magnitude, 2);
  return value < 0 ? `-${text}` : text;
}
