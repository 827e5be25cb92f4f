import type { Bytes } from './bytes.js';

const MULTIPLIER = 0xc6a4a7935bd1e995n;
const SHIFT = 47n;

const block = new DataView(new ArrayBuffer(8));

function multiply(value: bigint): bigint {
  return BigInt.asUintN(64, value * MULTIPLIER);
}

/** Eight bytes, little-endian, with zeros past the end. */
function wordAt(bytes: Bytes, at: number): bigint {
  for (let i = 0; i < 8; i++) block.setUint8(i, at + i < bytes.length ? bytes.charCodeAt(at + i) : 0);
  return block.getBigUint64(0, true);
}

/** Austin Appleby's MurmurHash64A, the hash that HyperLogLogs are built on. */
export function murmur64(bytes: Bytes, seed: bigint): bigint {
  let hash = seed ^ multiply(BigInt(bytes.length));
  let at = 0;
  for (; at + 8 <= bytes.length; at += 8) {
    const mixed = multiply(wordAt(bytes, at));
    hash = multiply(hash ^ multiply(mixed ^ (mixed >> SHIFT)));
  }
  if (at < bytes.length) hash = multiply(hash ^ wordAt(bytes, at));
  hash = multiply(hash ^ (hash >> SHIFT));
  return hash ^ (hash >> SHIFT);
}
