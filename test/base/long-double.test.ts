import { expect, test } from 'vitest';
import {
  addLongDoubles,
  formatLongDouble,
  parseLongDouble,
  secondsToMilliseconds,
} from '../../src/base/long-double.js';

const read = (text: string) => parseLongDouble(text)!;

test.each([
  ['0.1', '0.2', '0.3'],
  ['1000', '0.1', '1000.09999999999999998'],
  ['0', '-1e-18', '0'],
  ['-0x1.8p1', '.5', '-2.5'],
  ['18446744073709551616', '1', '18446744073709551616'],
  ['18446744073709551616', '3', '18446744073709551620'],
  ['1e4000', '-1e4000', '0'],
  ['1', '2e-4951', '1'],
  [`${'0'.repeat(5118)}1`, '1', '2'],
])('sum %#', (a, b, sum) => {
  expect(formatLongDouble(addLongDoubles(read(a), read(b))!)).toBe(sum);
});

test('a sum that is not finite is undefined', () => {
  expect(addLongDoubles(read('1e4932'), read('1e4932'))).toBeUndefined();
  expect(addLongDoubles(read('inf'), read('-inf'))).toBeUndefined();
});

test.each(['', ' 1', '1\0', 'nan', '1.2e4932', '1e-4951', '1e99999999999999999999', '0'.repeat(5120)])(
  'refusal %#',
  (text) => {
    expect(parseLongDouble(text)).toBeUndefined();
  },
);

test.each([
  ['0', 0n],
  ['1.5', 1500n],
  ['0.0001', 1n],
  ['-0.0001', 0n],
  ['-1', -1000n],
  ['inf', undefined],
])('%s seconds is %s ms', (text, ms) => {
  expect(secondsToMilliseconds(read(text))).toBe(ms);
});
