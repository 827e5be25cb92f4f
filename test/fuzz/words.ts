import fc from 'fast-check';

/** Generates one argument, or several. */
export type Word = fc.Arbitrary<string | string[]>;
export type Words = Readonly<Record<string, Word>>;

/** Mostly one of `usual`, and one time in six one of `awkward`. Shrinks towards the first usual one. */
export function pick(usual: readonly (string | number)[], awkward: readonly (string | number)[] = []): Word {
  const common = fc.constantFrom(...usual.map(String));
  if (awkward.length === 0) return common;
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: common, weight: 5 },
    { arbitrary: fc.constantFrom(...awkward.map(String)), weight: 1 },
  );
}

/** A run of items whose length is on either side of a default encoding limit. */
export function many(item: (index: number) => string[], lengths = [127, 128, 129, 511, 512, 513]): Word {
  return fc.constantFrom(3, ...lengths).map((length) => Array.from({ length }, (_, index) => item(index)).flat());
}

const split = (text: string): string[] => text.split(' ');

const NOT_INTEGERS = ['', ' 1', '1 ', '1\0', ...split('x +1 01 -0 1.0 1e2 9223372036854775808 -9223372036854775809')];
const INTEGER_EDGES = split(
  '2147483647 2147483648 -2147483649 4294967296 9007199254740993 -9007199254740993 4611686018427387904 ' +
    '9223372036854775806 9223372036854775807 -9223372036854775807 -9223372036854775808',
);
const FLOAT_EDGES = split(
  'inf -inf +inf Infinity nan -0 .5 1. +1 1e3 0x10 1e-7 5e-324 1e-400 1e400 1.7976931348623157e308 1e17 1e23 ' +
    '9007199254740993 0.30000000000000004 1e x',
);
const ODD_STRINGS = ['', '__proto__', 'constructor', '\0', 'a\0b', '\xff\xfe', '\xc3\xa9', 'a b', '\r\n', 'A'];
/** Around the limits of embstr (41 with the key), and of listpack items (64, or 8 in the small configuration). */
const SIZED_STRINGS = [8, 9, 39, 40, 41, 44, 45, 64, 65].map((length) => 'x'.repeat(length));

/** The words that every grammar can use. */
export const SHARED_WORDS: Words = {
  key: pick(['a', 'b', 'c'], ['', '__proto__', '\xff\0k']),
  value: pick(
    ['v', 'w', 'hello', 0, 1, -7, 10, '1.5'],
    [...ODD_STRINGS, ...SIZED_STRINGS, ...INTEGER_EDGES, '01', '-0', 'y'.repeat(4200)],
  ),
  member: pick(['m', 'n', 'o', 'p', 1, 2, 3, -4], [...ODD_STRINGS, ...SIZED_STRINGS, ...INTEGER_EDGES, '01', '-0']),
  int: pick([1, 0, -1, 2, 5, -3, 100], [...INTEGER_EDGES, ...NOT_INTEGERS]),
  index: pick([0, 1, 2, 3, -1, -2, -3, 100, -100], [...INTEGER_EDGES, ...NOT_INTEGERS]),
  // Never huge, so it is safe where Redis would build a reply of that size.
  count: pick([1, 0, 2, 3, 10, 1000], [-1, -2, -5, ...NOT_INTEGERS]),
  float: pick([1, 0, 2, -1, 3, '1.5', '0.1', '-2.25'], [...FLOAT_EDGES, '', ' 1', '1 ']),
  // Deadlines and timeouts are far off or past, so that none falls due while a sequence runs.
  seconds: pick([10_000, 20_000, 30_000], [0, -1, '9223372036854775807', '9223372036854776', ...NOT_INTEGERS]),
  milliseconds: pick([15_000_000, 25_000_000], [0, -1, '9223372036854775807', '-9223372036854775808', 'x', '']),
  unixtime: pick([4102444800, 4102444900, 4102445000], [1, 0, -1, '9223372036854775', '9223372036854776', 'x']),
  unixms: pick([4102444800000, 4102444800499, 4102444900500], [1, 0, -1, '9223372036854775807', 2 ** 46, 'x']),
  timeout: pick([0, 10_000, '10000.5'], [-1, '-0.5', 'x', '', 'nan', 'inf', '1e100', '9223372036854775807']),
  db: pick([0, 1], [2, 3, -1, 'x', '', '4294967296']),
  pattern: pick(['*', '?', 'a*', '[a-m]', '[^a]*'], ['', '**', '[', '\\a', '*\0*', '[c-a]', '_*_', '*\xff*']),
  junk: pick(['x', '', 0, -1, 'NX', 'COUNT', 'a', '\xff', '__proto__']),
};
