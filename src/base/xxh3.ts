import { hexToBytes } from '@noble/hashes/utils';

// XXH3, 64 bits, with the default secret and no seed: the hash behind DIGEST. It follows the xxHash specification.
// `xxhash-wasm` lacks XXH3, and could not be called before it has loaded.

const PRIME32_1 = 0x9e3779b1n;
const PRIME32_2 = 0x85ebca77n;
const PRIME32_3 = 0xc2b2ae3dn;
const PRIME64_1 = 0x9e3779b185ebca87n;
const PRIME64_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME64_3 = 0x165667b19e3779f9n;
const PRIME64_4 = 0x85ebca77c2b2ae63n;
const PRIME64_5 = 0x27d4eb2f165667c5n;
const PRIME_MX1 = 0x165667919e3779f9n;
const PRIME_MX2 = 0x9fb21c651e98df25n;

const SECRET = new DataView(
  hexToBytes(
    'b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221' +
      'b8084674f743248ee03590e6813a264c3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8' +
      'a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364eac5ac8334d3ebc3c581a0fffa1363eb' +
      '170ddd51b7f0da49d316552629d4689e2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e',
  ).buffer,
);

const STRIPE_BYTES = 64;
const STRIPES_PER_BLOCK = 16;
const LANES = 8;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const word = (view: DataView, at: number): bigint => view.getBigUint64(at, true);
const halfWord = (view: DataView, at: number): bigint => BigInt(view.getUint32(at, true));
const xorShift = (value: bigint, bits: bigint): bigint => value ^ (value >> bits);
const rotate = (value: bigint, bits: bigint): bigint => wrap(value << bits) | (value >> (64n - bits));
/** The two halves of the 128-bit product, combined. */
const fold = (a: bigint, b: bigint): bigint => wrap(xorShift(a * b, 64n));

function avalanche(hash: bigint): bigint {
  return xorShift(wrap(xorShift(wrap(hash), 37n) * PRIME_MX1), 32n);
}

function avalancheOfXxh64(hash: bigint): bigint {
  return xorShift(wrap(xorShift(wrap(xorShift(hash, 33n) * PRIME64_2), 29n) * PRIME64_3), 32n);
}

function mix16(input: DataView, at: number, secretAt: number): bigint {
  return fold(word(input, at) ^ word(SECRET, secretAt), word(input, at + 8) ^ word(SECRET, secretAt + 8));
}

function hashUpTo3(input: DataView, length: number): bigint {
  const combined =
    input.getUint8(length - 1) | (length << 8) | (input.getUint8(0) << 16) | (input.getUint8(length >> 1) << 24);
  return avalancheOfXxh64(halfWord(SECRET, 0) ^ halfWord(SECRET, 4) ^ BigInt(combined >>> 0));
}

function hashUpTo8(input: DataView, length: number): bigint {
  let hash = word(SECRET, 8) ^ word(SECRET, 16) ^ ((halfWord(input, 0) << 32n) | halfWord(input, length - 4));
  hash = wrap((hash ^ rotate(hash, 49n) ^ rotate(hash, 24n)) * PRIME_MX2);
  hash = wrap((hash ^ ((hash >> 35n) + BigInt(length))) * PRIME_MX2);
  return xorShift(hash, 28n);
}

function hashUpTo16(input: DataView, length: number): bigint {
  const low = word(SECRET, 24) ^ word(SECRET, 32) ^ word(input, 0);
  const high = word(SECRET, 40) ^ word(SECRET, 48) ^ word(input, length - 8);
  const lowReversed = SECRET.getBigUint64(24) ^ SECRET.getBigUint64(32) ^ input.getBigUint64(0);
  return avalanche(BigInt(length) + lowReversed + high + fold(low, high));
}

function hashUpTo128(input: DataView, length: number): bigint {
  let hash = BigInt(length) * PRIME64_1;
  for (let i = 0; i * 32 < length; i++) {
    hash += mix16(input, i * 16, i * 32) + mix16(input, length - (i + 1) * 16, i * 32 + 16);
  }
  return avalanche(hash);
}

function hashUpTo240(input: DataView, length: number): bigint {
  let hash = BigInt(length) * PRIME64_1;
  for (let at = 0; at < 128; at += 16) hash += mix16(input, at, at);
  hash = avalanche(hash);
  for (let at = 128; at + 16 <= length; at += 16) hash += mix16(input, at, at - 128 + 3);
  return avalanche(hash + mix16(input, length - 16, 119));
}

function accumulate(lanes: BigUint64Array, input: DataView, at: number, secretAt: number): void {
  for (let lane = 0; lane < LANES; lane++) {
    const data = word(input, at + lane * 8);
    const keyed = data ^ word(SECRET, secretAt + lane * 8);
    lanes[lane ^ 1] += data;
    lanes[lane] += (keyed & 0xffffffffn) * (keyed >> 32n);
  }
}

function scramble(lanes: BigUint64Array): void {
  for (let lane = 0; lane < LANES; lane++) {
    lanes[lane] = (xorShift(lanes[lane], 47n) ^ word(SECRET, 128 + lane * 8)) * PRIME32_1;
  }
}

function hashLong(input: DataView, length: number): bigint {
  const lanes = BigUint64Array.of(
    PRIME32_3,
    PRIME64_1,
    PRIME64_2,
    PRIME64_3,
    PRIME64_4,
    PRIME32_2,
    PRIME64_5,
    PRIME32_1,
  );
  for (let stripe = 0; (stripe + 1) * STRIPE_BYTES < length; stripe++) {
    const placeInBlock = stripe % STRIPES_PER_BLOCK;
    accumulate(lanes, input, stripe * STRIPE_BYTES, placeInBlock * 8);
    if (placeInBlock === STRIPES_PER_BLOCK - 1) scramble(lanes);
  }
  accumulate(lanes, input, length - STRIPE_BYTES, 121);
  let hash = BigInt(length) * PRIME64_1;
  for (let lane = 0; lane < LANES; lane += 2) {
    hash += fold(lanes[lane] ^ word(SECRET, 11 + lane * 8), lanes[lane + 1] ^ word(SECRET, 19 + lane * 8));
  }
  return avalanche(hash);
}

export function xxh3(bytes: Uint8Array): bigint {
  const { length } = bytes;
  const input = new DataView(bytes.buffer, bytes.byteOffset, length);
  if (length === 0) return avalancheOfXxh64(word(SECRET, 56) ^ word(SECRET, 64));
  if (length <= 3) return hashUpTo3(input, length);
  if (length <= 8) return hashUpTo8(input, length);
  if (length <= 16) return hashUpTo16(input, length);
  if (length <= 128) return hashUpTo128(input, length);
  return length <= 240 ? hashUpTo240(input, length) : hashLong(input, length);
}
