import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** A page's fenced blocks. One marked `text output` is given as the `output` of the block before it. */
export function blocksOf(page: string) {
  const text = readFileSync(page, 'utf8');
  const blocks = Array.from(text.matchAll(/^ *```(\w*) ?(.*)\n([\s\S]*?)^ *```/gm), (match) => {
    const [, language, info, code] = match;
    return { language, info, code, line: text.slice(0, match.index).split('\n').length };
  });
  return blocks.flatMap((block, i) =>
    block.info === 'output' ? [] : { ...block, output: blocks[i + 1]?.info === 'output' ? blocks[i + 1].code : '' },
  );
}
