import type { Bytes } from '../../base/bytes.js';
import { murmur64 } from '../../base/murmur.js';

// A HyperLogLog counts distinct elements without keeping them. Each element's hash picks a register, and offers it
// a rank: the place of the first 1 among the hash's other bits. A rank of r turns up once in 2^r distinct
// elements, so the highest ranks seen say how many there were. Repeats offer nothing new.

const INDEX_BITS = 14;
export const REGISTERS = 2 ** INDEX_BITS;
const RANK_BITS = 64 - INDEX_BITS;
const HASH_SEED = 0xadc83b19n;
const ALPHA = 1 / (2 * Math.LN2);

export interface Observation {
  register: number;
  rank: number;
}

export function observe(element: Bytes): Observation {
  const hash = murmur64(element, HASH_SEED);
  let rest = Number(hash >> BigInt(INDEX_BITS));
  let rank = 1;
  for (; rank <= RANK_BITS && rest % 2 === 0; rank++) rest /= 2;
  return { register: Number(BigInt.asUintN(INDEX_BITS, hash)), rank };
}

/** Corrects for the share `x` of registers that are still zero. */
function sigma(x: number): number {
  if (x === 1) return Infinity;
  let sum = x;
  for (let power = x * x, weight = 1; ; power *= power, weight *= 2) {
    const next = sum + power * weight;
    if (next === sum) return sum;
    sum = next;
  }
}

/** Corrects for the share `1 - x` of registers that hold the highest possible rank. */
function tau(x: number): number {
  if (x === 0 || x === 1) return 0;
  let sum = 1 - x;
  for (let root = Math.sqrt(x), weight = 0.5; ; root = Math.sqrt(root), weight /= 2) {
    const next = sum - (1 - root) ** 2 * weight;
    if (next === sum) return sum / 3;
    sum = next;
  }
}

/** The improved estimator of Ertl's "New cardinality estimation algorithms for HyperLogLog sketches" (2017). */
export function estimateCardinality(registers: Uint8Array): number {
  const histogram = new Uint32Array(64);
  for (let i = 0; i < REGISTERS; i++) histogram[registers[i]]++;
  let sum = REGISTERS * tau(1 - histogram[RANK_BITS + 1] / REGISTERS);
  for (let rank = RANK_BITS; rank >= 1; rank--) sum = (sum + histogram[rank]) / 2;
  sum += REGISTERS * sigma(histogram[0] / REGISTERS);
  return Math.round((ALPHA * REGISTERS * REGISTERS) / sum);
}
