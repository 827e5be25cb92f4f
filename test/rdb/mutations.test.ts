import { expect, test } from 'vitest';
import { fuzzFiles, fuzzPayloads } from './mutations.js';

test('damaged payloads are refused with a cause, or make values that work', () => {
  const { accepted, refused } = fuzzPayloads(1, 5000);
  expect(accepted).toBeGreaterThan(100);
  expect(refused.size).toBeGreaterThan(25);
});

test('damaged files are refused with a cause, or load whole', () => {
  const { accepted, refused } = fuzzFiles(1, 150);
  expect(accepted).toBeGreaterThan(5);
  expect(refused.size).toBeGreaterThan(5);
});
