import fc from 'fast-check';
import { expect, test } from 'vitest';
import xxhash from 'xxhash-wasm';
import { bytesFromArray } from '../../src/base/bytes.js';
import { hashKey, loadWasmHash } from '../../src/base/xxhash32.js';

test("a key's hash is xxHash32 of its bytes, before and after the wasm has loaded", async () => {
  const { h32Raw } = await xxhash();
  const lengths = { maxLength: 300, size: 'max' };
  const keys = fc.oneof(fc.uint8Array(lengths), fc.uint8Array({ ...lengths, max: 127 }));
  const agrees = fc.property(
    keys,
    fc.integer(),
    (key, seed) => hashKey(bytesFromArray(key), seed) === (h32Raw(key, seed) | 0),
  );
  expect(fc.check(agrees, { seed: 1, numRuns: 500 }).counterexample).toBeNull();
  await loadWasmHash();
  expect(fc.check(agrees, { seed: 1, numRuns: 500 }).counterexample).toBeNull();
});
