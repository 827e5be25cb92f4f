import { expect, test } from 'vitest';
import { crc16, slotOfPattern } from '../../src/base/slots.js';
import { keySlot } from '../../src/index.js';

// From CLUSTER KEYSLOT on Redis 8.8.
test.each([
  ['', 0],
  ['123456789', 12739],
  ['foo', 12182],
  ['b', 3300],
  ['a', 15495],
  ['{a}', 15495],
  ['x{a}y', 15495],
  ['}{a}', 15495],
  ['bar', 5061],
  ['foo{bar}{zap}', 5061],
  ['{bar', 4015],
  ['foo{{bar}}zap', 4015],
  ['{a', 10276],
  ['foo{}{bar}', 8363],
  ['{ }', 9314],
  ['{}', 15257],
  ['{}a', 10875],
  ['{}{a}', 13650],
  ['}a{', 11710],
  ['é', 10180],
  [Uint8Array.of(0xff), 7920],
])('%j is in slot %i', (key, slot) => {
  expect(keySlot(key)).toBe(slot);
});

test('the CRC is XMODEM', () => {
  expect(crc16('123456789')).toBe(0x31c3);
});

test('a pattern settles its slot only if a tag closes before any wildcard, or it has none', () => {
  expect(['{a}*', 'x{a}[bc]', 'a'].map(slotOfPattern)).toEqual([15495, 15495, 15495]);
  expect(['*{a}', '{a*}', '{}{a}*', 'a?', '\\{a}'].map(slotOfPattern)).toEqual(Array(5).fill(undefined));
});
