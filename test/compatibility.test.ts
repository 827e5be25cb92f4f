import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compatibilityPage } from '../scripts/compatibility-page.js';

test('docs/compatibility.md is current', () => {
  const page = readFileSync(new URL('../docs/compatibility.md', import.meta.url), 'utf8');
  expect(page, 'Run: npx tsx scripts/compatibility.ts').toBe(compatibilityPage());
});
