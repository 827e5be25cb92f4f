import loadWasm, { type XXHashAPI } from 'xxhash-wasm';
import { bytesFromText, isAscii } from './bytes.js';

/** Faster than the method: see bytes.ts. */
const charCodeAt = String.prototype.charCodeAt;

const PRIME_1 = 0x9e3779b1 | 0;
const PRIME_2 = 0x85ebca77 | 0;
const PRIME_3 = 0xc2b2ae3d | 0;
const PRIME_4 = 0x27d4eb2f;
const PRIME_5 = 0x165667b1;

/** Below this length the call into wasm costs more than it saves. */
const SHORTEST_WASM_KEY = 96;
/** Above this one the wasm's memory would grow, and it never shrinks. */
const LONGEST_WASM_KEY = 16_384;

let wasm: XXHashAPI | undefined;
let wasmLoading: Promise<void> | undefined;

/** Starts loading the wasm, once. Both implementations give the same hash, so nothing has to wait for it. */
export function loadWasmHash(): Promise<void> {
  wasmLoading ??= loadWasm().then(
    (api) => {
      wasm = api;
    },
    () => {
      // A page may forbid wasm. The inline hash then serves every key.
    },
  );
  return wasmLoading;
}

/** The seeded xxHash32 of a key's bytes, as a signed 32-bit integer. */
export function hashKey(key: string, seed: number): number {
  if (key.length >= SHORTEST_WASM_KEY && key.length <= LONGEST_WASM_KEY) {
    if (wasm === undefined) void loadWasmHash();
    // The wasm reads its input as UTF-8, which equals the key's bytes only for ASCII.
    else if (isAscii(key)) return wasm.h32(key, seed) | 0;
  }
  return inlineHash(key, seed);
}

function rotateLeft(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

function mixLane(lane: number, word: number): number {
  return Math.imul(rotateLeft((lane + Math.imul(word, PRIME_2)) | 0, 13), PRIME_1);
}

function inlineHash(key: string, seed: number): number {
  const length = key.length;
  let everyCode = 0;
  let at = 0;
  let hash = (seed + PRIME_5) | 0;

  if (length >= 16) {
    let a = (seed + PRIME_1 + PRIME_2) | 0;
    let b = (seed + PRIME_2) | 0;
    let c = seed | 0;
    let d = (seed - PRIME_1) | 0;
    // The four lanes take words in turn, so after each stripe of 16 bytes they are back in their places.
    for (const stripesEnd = length & ~15; at < stripesEnd; at += 4) {
      const first = charCodeAt.call(key, at);
      const second = charCodeAt.call(key, at + 1);
      const third = charCodeAt.call(key, at + 2);
      const fourth = charCodeAt.call(key, at + 3);
      everyCode |= first | second | third | fourth;
      const mixed = mixLane(a, first | (second << 8) | (third << 16) | (fourth << 24));
      a = b;
      b = c;
      c = d;
      d = mixed;
    }
    hash = (rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18)) | 0;
  }

  hash = (hash + length) | 0;
  for (; at + 4 <= length; at += 4) {
    const first = charCodeAt.call(key, at);
    const second = charCodeAt.call(key, at + 1);
    const third = charCodeAt.call(key, at + 2);
    const fourth = charCodeAt.call(key, at + 3);
    everyCode |= first | second | third | fourth;
    const word = first | (second << 8) | (third << 16) | (fourth << 24);
    hash = Math.imul(rotateLeft((hash + Math.imul(word, PRIME_3)) | 0, 17), PRIME_4);
  }
  for (; at < length; at++) {
    const byte = charCodeAt.call(key, at);
    everyCode |= byte;
    hash = Math.imul(rotateLeft((hash + Math.imul(byte, PRIME_5)) | 0, 11), PRIME_1);
  }
  // Only a Dict used directly meets characters wider than a byte.
  if (everyCode > 0xff) return inlineHash(bytesFromText(key), seed);

  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return hash ^ (hash >>> 16);
}
