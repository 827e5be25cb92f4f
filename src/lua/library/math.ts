import { spend } from '../runtime/budget.js';
import { power } from '../runtime/operations.js';
import { errorHere } from '../runtime/stack.js';
import type { Table } from '../runtime/table.js';
import { type NativeBody, NO_RESULTS, type Value } from '../runtime/values.js';
import { argumentError, int32At, library, numberAt } from './arguments.js';

const RADIANS_PER_DEGREE = Math.PI / 180;
const LARGEST_DRAW = 2 ** 31 - 1;
const STEPS_PER_DRAW = 50;

/** POSIX's `lrand48`, which gives the same sequence everywhere. */
export class Rand48 {
  private state = 0x1234abcd330en;

  seed(seed: number): void {
    this.state = (BigInt(seed >>> 0) << 16n) | 0x330en;
  }

  fraction(): number {
    spend(STEPS_PER_DRAW);
    this.state = BigInt.asUintN(48, this.state * 0x5deece66dn + 0xbn);
    return (Number(this.state >> 17n) % LARGEST_DRAW) / LARGEST_DRAW;
  }
}

function random(generator: Rand48, args: Value[]): number {
  const fraction = generator.fraction();
  if (args.length === 0) return fraction;
  if (args.length > 2) throw errorHere('wrong number of arguments');
  const low = args.length === 1 ? 1 : int32At(args, 0);
  const high = int32At(args, args.length - 1);
  if (low > high) throw argumentError(args.length - 1, 'interval is empty');
  return Math.floor(fraction * ((high - low + 1) | 0)) + low;
}

/** In three goes, since 2^exponent alone may be out of range where the product is not. */
function ldexp(value: number, exponent: number): number {
  const bounded = Math.max(-2200, Math.min(2200, exponent));
  const third = Math.trunc(bounded / 3);
  return value * 2 ** third * 2 ** third * 2 ** (bounded - 2 * third);
}

function frexp(value: number): number[] {
  if (value === 0 || !Number.isFinite(value)) return [value, 0];
  let exponent = Math.floor(Math.log2(Math.abs(value))) - 1;
  while (Math.abs(ldexp(value, -exponent)) >= 1) exponent++;
  return [ldexp(value, -exponent), exponent + 0];
}

function modf(value: number): number[] {
  return [Math.trunc(value), Math.abs(value) === Infinity ? 1 / value : value % 1];
}

function ofOne(apply: (x: number) => number | number[]): NativeBody {
  return (args) => apply(numberAt(args, 0));
}

function ofTwo(apply: (x: number, y: number) => number): NativeBody {
  return (args) => {
    const y = numberAt(args, 1);
    return apply(numberAt(args, 0), y);
  };
}

function extreme(beats: (a: number, b: number) => boolean): NativeBody {
  return (args) => {
    let best = numberAt(args, 0);
    for (let i = 1; i < args.length; i++) if (beats(numberAt(args, i), best)) best = numberAt(args, i);
    return best;
  };
}

const SAME_AS_JAVASCRIPT = [
  'abs',
  'acos',
  'asin',
  'atan',
  'ceil',
  'cos',
  'cosh',
  'exp',
  'floor',
  'log',
  'log10',
  'sin',
  'sinh',
  'sqrt',
  'tan',
  'tanh',
] as const;

export function mathLibrary(generator: Rand48): Table {
  const fmod = ofTwo((x, y) => x % y);
  return library({
    ...Object.fromEntries(SAME_AS_JAVASCRIPT.map((name) => [name, ofOne(Math[name])])),
    atan2: ofTwo(Math.atan2),
    deg: ofOne((x) => x / RADIANS_PER_DEGREE),
    fmod,
    frexp: ofOne(frexp),
    huge: Infinity,
    ldexp(args) {
      const exponent = int32At(args, 1);
      return ldexp(numberAt(args, 0), exponent);
    },
    max: extreme((a, b) => a > b),
    min: extreme((a, b) => a < b),
    mod: fmod,
    modf: ofOne(modf),
    pi: Math.PI,
    pow: ofTwo(power),
    rad: ofOne((x) => x * RADIANS_PER_DEGREE),
    random: (args) => random(generator, args),
    randomseed(args) {
      generator.seed(int32At(args, 0));
      return NO_RESULTS;
    },
  });
}
