import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchTest, passesMatch } from '../../src/base/glob.js';

test('the shortcut for a prefix agrees with the glob', () => {
  const bytes = fc.string({ unit: fc.constantFrom(...'aab*?[]\\^-\0\xff'), maxLength: 4 });
  const pattern = fc.oneof(
    bytes,
    bytes.map((prefix) => `${prefix}*`),
  );
  fc.assert(
    fc.property(pattern, bytes, (pattern, end) => {
      for (const key of [end, pattern.slice(0, -1) + end])
        expect(matchTest(pattern)(key)).toBe(passesMatch(pattern, key));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
