import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatDouble,
  formatDouble17,
  parseDouble,
  parseDoubleLoosely,
  shortFractionLength,
} from '../../src/base/doubles.js';

// The expected values are Redis 8.8's.

test.each([
  [0, '0'],
  [-0, '-0'],
  [-Infinity, '-inf'],
  [2 ** 62, '4611686018427387904'],
  [5e18, '5e+18'],
  [2 ** 63, '9223372036854776000'],
  [1e-6, '0.000001'],
  [1e-7, '1e-7'],
  [1.234e-5, '1.234e-5'],
  [-0.125, '-0.125'],
  [12345.678901, '12345.678901'],
  [12345.6789012, '1.23456789012e+4'],
  [0.1 + 0.2, '0.30000000000000004'],
  [1e23, '99999999999999990000000'],
  [5e-324, '5e-324'],
  [Number.MAX_VALUE, '1.7976931348623157e+308'],
])('prints %d as %s', (value, text) => {
  expect(formatDouble(value)).toBe(text);
});

test.each([
  [0.1, '0.10000000000000001'],
  [1.5, '1.5'],
  [1e17, '1e+17'],
  [1e16, '10000000000000000'],
  [1e-5, '1.0000000000000001e-05'],
  [2 ** 50 + 0.25, '1125899906842624.2'],
  [2 ** 50 + 0.75, '1125899906842624.8'],
  [Infinity, 'inf'],
])('prints %d with 17 digits as %s', (value, text) => {
  expect(formatDouble17(value)).toBe(text);
});

test('both printed forms read back as the same double', () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true }), (value) => {
      expect(parseDouble(formatDouble(value))).toBe(value);
      expect(parseDouble(formatDouble17(value))).toBe(value);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['+1', 1, 1],
  ['.5', 0.5, 0.5],
  ['1.', 1, 1],
  ['0x10', 16, 16],
  ['-0x.8p1', -1, -1],
  ['0x1.8p-1075', 5e-324, 5e-324],
  ['-Infinity', -Infinity, -Infinity],
  ['2e308', Infinity, Infinity],
  ['1e-342', 0, 0],
  ['0e999999999999', 0, 0],
  ['1e309', undefined, Infinity],
  ['0x1p1024', undefined, Infinity],
  ['1e-343', undefined, 0],
  ['2.0000000000000000000e308', undefined, Infinity],
  ['', undefined, 0],
  [' 1', undefined, 1],
  ['1\0x', undefined, 1],
])('reads %j as the score %s and the bound %s', (text, score, bound) => {
  expect([parseDouble(text), parseDoubleLoosely(text)]).toEqual([score, bound]);
});

test.each([' ', '1 ', '1\n', '.', '1e', '0x', '0x1p', '+-1', 'nan', 'infinit', '0b1', '1_0'])('refuses %j', (text) => {
  expect([parseDouble(text), parseDoubleLoosely(text)]).toEqual([undefined, undefined]);
});

test('the length of a short fraction is that of its text', () => {
  const wholes = [0, 9, 10, 99, 100, 123_456, 999_999_999];
  for (const text of wholes.flatMap((whole) =>
    ['001', '01', '1', '25', '105', '999'].map((end) => `${whole}.${end}`),
  )) {
    expect([shortFractionLength(Number(text)), shortFractionLength(-text)]).toEqual([text.length, text.length + 1]);
    expect(formatDouble(Number(text))).toBe(text);
  }
  for (const other of [0, -0, 7, 0.0001, 1 / 3, 1e9 + 0.5, 5e-324, Infinity])
    expect(shortFractionLength(other)).toBeUndefined();
});
