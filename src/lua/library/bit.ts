import type { Table } from '../runtime/table.js';
import type { NativeBody, Value } from '../runtime/values.js';
import { library, numberAt } from './arguments.js';

const double = new DataView(new ArrayBuffer(8));

/** Adding 2^52 + 2^51 rounds a number to even and leaves it, modulo 2^32, in the low half of the double. */
function bitsAt(args: Value[], position: number): number {
  double.setFloat64(0, numberAt(args, position) + (2 ** 52 + 2 ** 51));
  return double.getInt32(4);
}

function fold(combine: (a: number, b: number) => number): NativeBody {
  return (args) => {
    let result = bitsAt(args, 0);
    for (let i = args.length - 1; i > 0; i--) result = combine(result, bitsAt(args, i));
    return result;
  };
}

function shift(move: (bits: number, count: number) => number): NativeBody {
  return (args) => move(bitsAt(args, 0), bitsAt(args, 1) & 31) | 0;
}

function tohex(args: Value[]): Value {
  const hex = (bitsAt(args, 0) >>> 0).toString(16).padStart(8, '0');
  const count = args.length > 1 ? bitsAt(args, 1) : 8;
  return (count < 0 ? hex.toUpperCase() : hex).slice(Math.max(0, 8 - Math.abs(count)));
}

export function bitLibrary(): Table {
  return library({
    tobit: (args) => bitsAt(args, 0),
    bnot: (args) => ~bitsAt(args, 0),
    band: fold((a, b) => a & b),
    bor: fold((a, b) => a | b),
    bxor: fold((a, b) => a ^ b),
    lshift: shift((bits, count) => bits << count),
    rshift: shift((bits, count) => bits >>> count),
    arshift: shift((bits, count) => bits >> count),
    rol: shift((bits, count) => (bits << count) | (bits >>> -count)),
    ror: shift((bits, count) => (bits >>> count) | (bits << -count)),
    bswap(args) {
      double.setInt32(0, bitsAt(args, 0));
      return double.getInt32(0, true);
    },
    tohex,
  });
}
