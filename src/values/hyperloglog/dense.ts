import { REGISTERS } from './estimator.js';

// The dense form: every register in six bits, packed from the low end of each byte.

const REGISTER_BITS = 6;
const REGISTER_MASK = 2 ** REGISTER_BITS - 1;
export const DENSE_BYTES = (REGISTERS * REGISTER_BITS) / 8;

/** The one or two bytes that hold the register starting at this bit. */
function windowAt(body: Uint8Array, bit: number): number {
  return (bit & 7) + REGISTER_BITS > 8 ? body[bit >> 3] | (body[(bit >> 3) + 1] << 8) : body[bit >> 3];
}

export function readDense(body: Uint8Array, register: number): number {
  const bit = register * REGISTER_BITS;
  return (windowAt(body, bit) >> (bit & 7)) & REGISTER_MASK;
}

export function writeDense(body: Uint8Array, register: number, rank: number): void {
  const bit = register * REGISTER_BITS;
  const flips = (readDense(body, register) ^ rank) << (bit & 7);
  body[bit >> 3] ^= flips;
  if (flips > 0xff) body[(bit >> 3) + 1] ^= flips >> 8;
}
