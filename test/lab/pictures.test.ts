import { DOMParser } from 'linkedom';
import { expect, test } from 'vitest';
import { drawSvg } from '../../src/lab/index.js';
import { drawPanels } from '../../src/lab/pictures/index.js';
import { textOf } from '../../src/lab/pictures/rows.js';
import { span } from '../../src/lab/wording.js';
import { labAfter, ofKind } from './support.js';

const drawn = (view, ...panels) => drawPanels(view, panels, 200).map(textOf).join('\n');
const viewAfter = (...lines) => labAfter(lines).lab.view();

test('every dead or missed key in the table is marked, however many there are', () => {
  const dying = ['.hold', '.for 1 40 SET dead:$i x EX 1', '.for 1 9 SET live:$i x EX 9', '.rehash 99', '.advance 2s'];
  expect(drawn(viewAfter(...dying), 'tables').match(/\S+ \(dead\)/g)).toEqual(
    Array(40).fill(expect.stringMatching(/^dead:/)),
  );
  const view = viewAfter('.fill 40', '.tick', '.visit 0 0');
  expect(drawn(view, 'tables').match(/\(missed\)/g)).toHaveLength(view.scans[0].missed.count);
});

test('the pool marks the keys that it lists again, and those that are gone', () => {
  const { lab, run } = labAfter(['.fill 9', 'CONFIG SET maxmemory-policy allkeys-lru']);
  const limit = `CONFIG SET maxmemory ${lab.view().usedBytes - 100}`;
  const evicted = ofKind(run(limit), 'victim-chosen').map(({ event }) => event.key);
  const { pool } = lab.view().eviction;
  const expected = pool.map(({ key }, i) => {
    if (evicted.includes(key)) return 'gone';
    return pool.findIndex((other) => other.key === key) < i ? 'again' : undefined;
  });
  expect(pool.map(({ note }) => note)).toEqual(expected);
  expect(expected).toEqual(expect.arrayContaining(['gone', 'again', undefined]));
});

test("a queued value's buckets are told apart from its elements, whose bytes fall in step with them", () => {
  const { lab, run } = labAfter(['.for 1 5000 SADD big m$i', 'UNLINK big']);
  const elementBytes = ([{ bytes, bucketBytes }] = lab.view().lazyFree.jobs) => bytes - bucketBytes;
  const before = elementBytes();
  run('.free');
  expect(1 - elementBytes() / before).toBeCloseTo(4096 / 5000, 1);
  expect(drawn(lab.view(), 'lazy-free')).toMatch(/; [\d,]+ are buckets, which go last/);
});

test('one moved slot shows among the owners', () => {
  expect(drawn(viewAfter('.cluster 2', '.migrate 300 2', '.settle'), 'slots')).toMatch(/owners {2}121{30}2{32}\n/);
});

test.each([
  [999, '999 ms'],
  [1500, '1.5 s'],
  [120_000, '120 s'],
  [3_600_000, '1 h'],
  [86_399_000, '23 h 59 min 59 s'],
  [172_800_500, '2 d 0.5 s'],
])('%i ms is written as %s', (ms, text) => {
  expect(span(ms)).toBe(text);
});

test('an SVG has the words of the picture, and markup in a key or a caption stays text', () => {
  const key = '</text><script>&';
  const view = viewAfter('CONFIG SET maxmemory 1mb', `SET ${key} x EX 5`, 'SCAN 0');
  const svg = drawSvg(view, { caption: '<b>\x07\ud800' });
  const root = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
  const texts = [...root.querySelectorAll('text')].map(({ textContent }) => textContent);
  expect(new Set([...root.querySelectorAll('*')].map(({ localName }) => localName))).toEqual(
    new Set(['title', 'rect', 'text']),
  );
  expect(texts.join('').replace(/\s/g, '')).toBe(`<b>\\x07\\ud800${drawn(view).replace(/[\s█]/g, '')}`);
  expect(texts).toContain(key);
  expect(drawSvg(view, { panels: ['deadlines'] })).not.toContain('bucket');
  expect(() => drawSvg(view, { panels: ['table'] })).toThrow("Unknown panel 'table'");
});

test.each([
  ['HSET big f$i x', 'HSCAN', 'field'],
  ['SADD big m$i', 'SSCAN', 'member'],
  ['ZADD big 1 m$i', 'ZSCAN', 'member'],
])('the table that %s fills is not said to hold keys', (write, scan, entry) => {
  const limits = ['hash', 'set', 'zset'].map((type) => `CONFIG SET ${type}-max-listpack-entries 0`);
  const { lab, run } = labAfter(limits);
  const writes = Array.from({ length: 12 }, (_, i) => write.replace('$i', String(i)));
  const inside = run(...writes, `${scan} big 0 COUNT 2`).filter(({ view }) => view.dict.insideKey === 'big');
  const words = inside.map(({ sentence, view }) => `${sentence}\n${drawn(view, 'tables')}`).join('\n');
  expect(words).not.toMatch(/\bkeys?\b/);
  expect(words).toContain(`${entry}s in 4 buckets make a full table`);
  expect(words).toMatch(new RegExp(`The page ends after \\d+ ${entry}s`));
  run('GET other');
  expect(drawn(lab.view(), 'tables')).toContain('Database 0: 1 key');
  expect(lab.view().scans[0].entryName).toBe(entry);
});
