// Runs every JavaScript or TypeScript block in the README and docs against the built package.
// A line `expression; // => value` is checked. A block marked `file=path` must be an excerpt of that file instead.
// A block marked `text output` must be printed by the block before it. docs-shell.test.ts runs the shell blocks.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import GithubSlugger from 'github-slugger';
import { afterAll, describe, expect, test } from 'vitest';
import { blocksOf, PAGES } from './support/doc-blocks.js';

/** The plain text blocks: a diagram, and two that examples.test.ts and cli/audit.test.ts check. */
const TEXT_BLOCK = /^(client │|FAMILY |ACL SETUSER auditor )/;

// Inside the package, so that its own name resolves.
mkdirSync('.scratch', { recursive: true });
const scratch = mkdtempSync('.scratch/docs-');
afterAll(() => rmSync(scratch, { recursive: true }));

function withChecks(code) {
  const checked = code.replace(/^(\s*)(?!\/\/)(\S.*?); +\/\/ => (.+)$/gm, '$1assertSame($2, $3);');
  return `import { deepStrictEqual as assertSame } from 'node:assert';\n${checked}`;
}

function withoutIndent(text) {
  return text.replace(/^\s+/gm, '').trim();
}

function withoutCode(text) {
  return text.replace(/^```[\s\S]*?^```/gm, '');
}

const shipped = [...JSON.parse(readFileSync('package.json', 'utf8')).files, 'README.md', 'LICENSE'];

function leadsSomewhere(page, target) {
  const [path, anchor] = target.split('#');
  const file = path === '' ? page : join(dirname(page), path);
  if (!existsSync(file) || !shipped.includes(file.split('/')[0])) return false;
  if (anchor === undefined || !file.endsWith('.md')) return true;
  const slugger = new GithubSlugger();
  const headings = withoutCode(readFileSync(file, 'utf8')).matchAll(/^#+ (.*)/gm);
  return Array.from(headings, ([, heading]) => slugger.slug(heading)).includes(anchor);
}

describe.each(PAGES)('%s', (page) => {
  const text = readFileSync(page, 'utf8');

  test('links lead somewhere, in the installed package too', () => {
    const targets = [...withoutCode(text).matchAll(/\]\((?!https?:)([^)\s]+)[^)]*\)/g)].map((match) => match[1]);
    expect(targets.filter((target) => !leadsSomewhere(page, target))).toEqual([]);
  });

  for (const { language, info, code, line, output } of blocksOf(page)) {
    const source = info.match(/file=(\S+)/)?.[1];
    if (source) {
      test(`line ${line} quotes ${source}`, () => {
        expect(withoutIndent(readFileSync(source, 'utf8'))).toContain(withoutIndent(code));
      });
    } else if (language === 'js' || language === 'ts') {
      test(`line ${line} runs`, async () => {
        const file = join(scratch, `${page.replace(/\W/g, '-')}-${line}.${language === 'js' ? 'mjs' : 'mts'}`);
        writeFileSync(file, withChecks(code));
        const loader = language === 'js' ? [] : ['--import', 'tsx'];
        const { stdout, stderr } = await promisify(execFile)(process.execPath, [...loader, file], { timeout: 60_000 });
        expect(stderr).toBe('');
        expect(stdout).toContain(output);
      });
    } else if (language !== 'sh') {
      test(`line ${line} is no example, or has a test of its own`, () => expect(code).toMatch(TEXT_BLOCK));
    }
  }
});
