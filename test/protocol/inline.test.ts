import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesFromArray, quote } from '../../src/base/bytes.js';
import { splitArguments } from '../../src/protocol/inline.js';

test.each([
  ['', []],
  [' set  a\tb\r', ['set', 'a', 'b']],
  ['a"b c"', ['ab c']],
  [`"" ''`, ['', '']],
  [String.raw`"\x41\n\"\xZZ\q\x4"`, ['A\n"xZZqx4']],
  [String.raw`'a\'b\n'`, ["a'b\\n"]],
  ['\va\vb \fc', ['a\vb', 'c']],
  ['"a"\vb', ['a', 'b']],
  ['a\xa0b', ['a\xa0b']],
  ['"open', undefined],
  ["'open", undefined],
  ['"a"b', undefined],
  ['"a\\', undefined],
])('splits %j', (line, words) => {
  expect(splitArguments(line)).toEqual(words);
});

test('reads back whatever quote() prints', () => {
  const anyWords = fc.array(fc.uint8Array().map(bytesFromArray));
  const roundTrip = (words) => void expect(splitArguments(words.map(quote).join(' '))).toEqual(words);
  fc.assert(fc.property(anyWords, roundTrip), { seed: 1 });
});
