import { bitLength } from './float-syntax.js';

/**
 * Grisu2, from Loitsch's "Printing Floating-Point Numbers Quickly and Accurately with Integers" (2010).
 * Its digits always read back as the same double, but about one time in a thousand they are not the shortest
 * that would. JavaScript always prints the shortest, so matching Redis's replies takes the same algorithm.
 */

/** `digits` × 10^`exponent`. */
export interface Decimal {
  digits: string;
  exponent: number;
}

/** A 64-bit `significand` × 2^`exponent`. */
interface Approximation {
  significand: bigint;
  exponent: number;
}

const HIDDEN_BIT = 1n << 52n;
const HALF_WORD = 1n << 63n;
/** Scaling must leave between 32 and 60 bits after the binary point. */
const FEWEST_FRACTION_BITS = 32;
const MOST_FRACTION_BITS = 60;
/** Only every eighth power of ten is used: -348, -340, ... */
const FIRST_POWER = -348;
const POWER_STEP = 8;

const view = new DataView(new ArrayBuffer(8));
const powersOfTen = new Map<number, Approximation>();

function powerOfTen(power: number): Approximation {
  let approximation = powersOfTen.get(power);
  if (!approximation) {
    const magnitude = 10n ** BigInt(Math.abs(power));
    const exponent = power >= 0 ? bitLength(magnitude) - 64 : -bitLength(magnitude) - 63;
    const doubled = power >= 0 ? magnitude << BigInt(1 - exponent) : (1n << BigInt(1 - exponent)) / magnitude;
    approximation = { significand: (doubled + 1n) >> 1n, exponent };
    powersOfTen.set(power, approximation);
  }
  return approximation;
}

/** The power of ten that brings a 64-bit number with this binary exponent into the working range. */
function choosePower(exponent: number): number {
  const estimate = Math.trunc(-(exponent + 87) * Math.log10(2));
  let power = FIRST_POWER + Math.trunc((estimate - FIRST_POWER) / POWER_STEP) * POWER_STEP;
  for (;;) {
    const fractionBits = -(exponent + powerOfTen(power).exponent + 64);
    if (fractionBits > MOST_FRACTION_BITS) power += POWER_STEP;
    else if (fractionBits < FEWEST_FRACTION_BITS) power -= POWER_STEP;
    else return power;
  }
}

/** The digits of a finite double above zero. */
export function grisu2(value: number): Decimal {
  view.setFloat64(0, value);
  const biasedExponent = view.getUint16(0) >> 4;
  const significand = (view.getBigUint64(0) & (HIDDEN_BIT - 1n)) | (biasedExponent === 0 ? 0n : HIDDEN_BIT);
  const shift = biasedExponent === 0 ? 64 - bitLength(significand) : 11;
  const exponent = Math.max(biasedExponent, 1) - 1075 - shift;

  // Everything between the midpoints to the neighbouring doubles reads back as `value`.
  const centre = significand << BigInt(shift);
  const gapAbove = 1n << BigInt(shift - 1);
  const gapBelow = significand === HIDDEN_BIT ? gapAbove >> 1n : gapAbove;

  const power = choosePower(exponent);
  const ten = powerOfTen(power);
  const scale = (x: bigint): bigint => (x * ten.significand + HALF_WORD) >> 64n;
  // Scaling errs by up to one unit, so the interval gives up one at each end.
  const upper = scale(centre + gapAbove) - 1n;
  const lower = scale(centre - gapBelow) + 1n;
  const decimal = shortestWithin(lower, scale(centre), upper, BigInt(-(exponent + ten.exponent + 64)));
  return { digits: decimal.digits, exponent: decimal.exponent - power };
}

/** Cuts `upper` after as few digits as stay above `lower`, then steps the last digit down towards `target`. */
function shortestWithin(lower: bigint, target: bigint, upper: bigint, fractionBits: bigint): Decimal {
  let exponent = String(upper >> fractionBits).length - 1;
  let unit = (10n ** BigInt(exponent)) << fractionBits;
  let width = upper - lower;
  let distance = upper - target;
  let digits = upper / unit;
  let rest = upper % unit;
  while (exponent >= 0 ? rest > width : rest >= width) {
    if (exponent-- > 0) unit /= 10n;
    else {
      rest *= 10n;
      width *= 10n;
      distance *= 10n;
    }
    digits = digits * 10n + rest / unit;
    rest %= unit;
  }
  while (rest < distance && width - rest >= unit && distance - rest > rest + unit - distance) {
    digits--;
    rest += unit;
  }
  return { digits: String(digits), exponent };
}
