/**
 * `Math.sin` and its kin may be off in the last binary digit, and differently in each JavaScript engine. The C library
 * that Redis uses on Linux nearly always gives the nearest double. So do these, by working at twice the precision.
 */
export type Trigonometry = Pick<Math, 'sin' | 'cos' | 'asin'>;

/** A number kept as a double and the part of it that the double lost. */
type Wide = readonly [rounded: number, remainder: number];

const NEGLIGIBLE = 2 ** -80;

function exactSum(a: number, b: number): Wide {
  const sum = a + b;
  const fromB = sum - a;
  return [sum, a - (sum - fromB) + (b - fromB)];
}

/** The top 26 bits, so that the product of two such halves is exact. */
function upperHalf(a: number): number {
  const scaled = a * (2 ** 27 + 1);
  return scaled - (scaled - a);
}

function times([a, remainder]: Wide, b: number): Wide {
  const product = a * b;
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const lost = aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
  return exactSum(product, lost + remainder * b);
}

function plus(a: Wide, b: Wide): Wide {
  const [sum, lost] = exactSum(a[0], b[0]);
  return exactSum(sum, lost + a[1] + b[1]);
}

function over(a: Wide, divisor: number): Wide {
  const quotient = a[0] / divisor;
  return exactSum(quotient, plus(a, times([quotient, 0], -divisor))[0] / divisor);
}

/** The Taylor series that starts with x^`firstPower`: cosine from 0, sine from 1. For x between -π and π. */
function series(x: number, firstPower: 0 | 1): Wide {
  let term: Wide = [firstPower === 0 ? 1 : x, 0];
  let sum = term;
  for (let power = firstPower + 2; Math.abs(term[0]) > Math.abs(sum[0]) * NEGLIGIBLE; power += 2) {
    term = over(times(times(term, x), -x), power * (power - 1));
    sum = plus(sum, term);
  }
  return sum;
}

/** Close to a zero of the function the terms of the series cancel, and the estimate is the better of the two. */
function refine(estimate: number, x: number, firstPower: 0 | 1): number {
  return Math.abs(estimate) < 1e-9 ? estimate : series(x, firstPower)[0];
}

export const ROUNDED_TRIG: Trigonometry = {
  sin: (x: number): number => refine(Math.sin(x), x, 1),
  cos: (x: number): number => refine(Math.cos(x), x, 0),
  /** One step of Newton's method mends the estimate, except at ±1, where the sine is flat. */
  asin(x: number): number {
    const estimate = Math.asin(x);
    return Math.abs(x) < 1 ? estimate - plus(series(estimate, 1), [-x, 0])[0] / Math.cos(estimate) : estimate;
  },
};
