import { expect, test } from 'vitest';
import { ROUNDED_TRIG } from '../../src/base/rounded-trig.js';

// Results from glibc. In all but the last four, Math in Node 20 gives a neighboring double.
test.each([
  ['sin', -0.403, -0.3921797687646605],
  ['sin', -0.514, -0.49166431019145534],
  ['sin', 2.715, 0.4137712273034043],
  ['cos', -2.512, -0.8082674272693101],
  ['cos', -2.566, -0.8388698494203436],
  ['cos', -1.081, 0.4704461708496856],
  ['asin', 0.799, 0.925630398315202],
  ['asin', -0.476, -0.49610076268237807],
  ['asin', 0.431, 0.44560069907830796],
  ['sin', 0, 0],
  ['sin', Math.PI, 1.2246467991473532e-16],
  ['asin', 0, 0],
  ['asin', 1, Math.PI / 2],
])('%s(%d) is %d', (name, x, expected) => {
  expect(ROUNDED_TRIG[name](x)).toBe(expected);
});
