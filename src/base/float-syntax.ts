import type { Bytes } from './bytes.js';

/** A number as written, before any rounding: ±`digits` × `base`^`exponent`. */
export interface FloatLiteral {
  negative: boolean;
  /** Without leading zeros, so empty for zero. Hexadecimal when `base` is 2. */
  digits: string;
  base: 2 | 10;
  exponent: number;
}

/** A binary floating-point format. Its finite values are `significand` × 2^`exponent`. */
export interface FloatFormat {
  precision: number;
  minExponent: number;
  maxExponent: number;
}

/** ±`significand` × 2^`exponent`. An infinity has the exponent `Infinity`. */
export interface BinaryFloat {
  negative: boolean;
  significand: bigint;
  exponent: number;
}

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/i;
const INFINITY = /^[+-]?inf(?:inity)?$/i;

export function spellsInfinity(text: Bytes): boolean {
  return INFINITY.test(text);
}

/** Splits a finite number in C's syntax, decimal or hexadecimal. The whole text must be the number. */
export function readFloatLiteral(text: Bytes): FloatLiteral | undefined {
  const decimal = DECIMAL.exec(text);
  const match = decimal ?? HEXADECIMAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  return {
    negative: sign === '-',
    digits: (whole + fraction).replace(/^0+/, ''),
    base: decimal ? 10 : 2,
    exponent: Number(exponent) - fraction.length * (decimal ? 1 : 4),
  };
}

export function bitLength(value: bigint): number {
  const hex = value.toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(Number.parseInt(hex[0], 16));
}

/** `value` / 2^`bits` to the nearest integer, ties to even. */
export function shiftRounded(value: bigint, bits: number): bigint {
  if (bits <= 0) return value << BigInt(-bits);
  const shift = BigInt(bits);
  const quotient = value >> shift;
  const rest = value - (quotient << shift);
  const half = 1n << (shift - 1n);
  return rest > half || (rest === half && quotient & 1n) ? quotient + 1n : quotient;
}

/** The value of `format` nearest to an exact one. */
export function roundToFormat({ negative, significand, exponent }: BinaryFloat, format: FloatFormat): BinaryFloat {
  if (significand === 0n) return { negative, significand, exponent: 0 };
  const target = Math.max(exponent + bitLength(significand) - format.precision, format.minExponent);
  const rounded = shiftRounded(significand, target - exponent);
  const overflows = target + bitLength(rounded) > format.maxExponent + format.precision;
  return { negative, significand: rounded, exponent: overflows ? Infinity : target };
}

/** The value of `format` nearest to a literal. A wild exponent is settled without computing its power. */
export function roundLiteral({ negative, digits, base, exponent }: FloatLiteral, format: FloatFormat): BinaryFloat {
  const roughBits = base === 2 ? digits.length * 4 + exponent : (digits.length + exponent) * Math.log2(10);
  if (digits === '' || roughBits < format.minExponent - 8) return { negative, significand: 0n, exponent: 0 };
  if (roughBits > format.maxExponent + format.precision + 8) return { negative, significand: 1n, exponent: Infinity };
  if (base === 2) return roundToFormat({ negative, significand: BigInt(`0x${digits}`), exponent }, format);

  // 10^n is 5^n × 2^n, so only the fives need arithmetic.
  const fives = 5n ** BigInt(Math.abs(exponent));
  if (exponent >= 0) return roundToFormat({ negative, significand: BigInt(digits) * fives, exponent }, format);
  const extraBits = bitLength(fives) + format.precision + 2;
  const dividend = BigInt(digits) << BigInt(extraBits);
  const quotient = dividend / fives;
  // A set lowest bit stands for the remainder, so that an inexact quotient never looks like a tie.
  const significand = quotient * fives === dividend ? quotient : quotient | 1n;
  return roundToFormat({ negative, significand, exponent: exponent - extraBits }, format);
}
