import type { Panel } from '../lab/lessons/types.js';
import type { RankedKey, ScanView, View } from '../lab/views/types.js';
import { backwards, binary, counted, figure, named, span } from '../lab/wording.js';
import { drawTables, sideBySide } from './explain-tables.js';

const BAR_WIDTH = 24;
const DEADLINES_DRAWN = 8;

function bar(share: number): string {
  return '█'.repeat(Math.ceil(share * BAR_WIDTH)).padEnd(BAR_WIDTH);
}

function coverageMark(times: number): string {
  if (times === 0) return '·';
  return times < 1 ? '░' : times === 1 ? '█' : '2';
}

function drawScan({ order, cursor, bits, isFinished, coverage, duplicates, missed }: ScanView): string[] {
  const digits = binary(cursor, bits);
  const place =
    order === 'counting'
      ? `${cursor}`
      : `${cursor}, which ${cursor >>> bits === 0 ? 'is' : 'ends in'} ${digits}, or ${backwards(digits)} backwards`;
  return [
    `${order === 'counting' ? 'Counting' : 'SCAN'} cursor ${isFinished ? 'finished' : `at ${place}`}`,
    `  [${coverage.map(coverageMark).join('')}]`,
    ...(duplicates.count > 0 ? [`  met twice: ${named(duplicates)}`] : []),
    ...(missed.count > 0 ? [`  missed: ${named(missed)}`] : []),
  ];
}

function drawCursors({ scans }: View): string[] {
  if (scans.length === 0) return [];
  return [...scans.flatMap(drawScan), '  hash space: █ covered, 2 covered twice, · not covered'];
}

function drawDeadlines({ deadlines: { count, shown }, elapsed }: View): string[] {
  const drawn = shown.slice(0, DEADLINES_DRAWN);
  const longest = Math.max(1, ...drawn.map(({ left }) => left));
  const width = Math.max(0, ...drawn.map(({ key }) => key.length));
  const rows = drawn.map(({ key, left }) => {
    const state = left < 0 ? `dead for ${span(-left)}` : `${bar(left / longest)} ${span(left)} left`;
    return `  ${key.padEnd(width)}  ${state}`;
  });
  const rest = count > drawn.length ? [`  and ${figure(count - drawn.length)} more`] : [];
  return [`${counted(count, 'deadline')}, with the clock at ${span(elapsed)}`, ...rows, ...rest];
}

function drawLazyFree({ lazyFree: { count, jobs }, usedBytes }: View): string[] {
  return [
    `Lazy-free queue: ${count === 0 ? 'empty' : counted(count, 'value')}. Memory in use: ${counted(usedBytes, 'byte')}`,
    ...jobs.map(({ key, bytes }) => `  ${key ?? '(a flushed database)'}  ${counted(bytes, 'byte')} to free`),
  ];
}

function drawEviction({ eviction, usedBytes }: View): string[] {
  if (eviction === undefined) return [];
  const rows = (keys: RankedKey[]): string[] => keys.map(({ key, standing }) => `  ${key}  ${standing}`);
  return [
    `Memory: ${figure(usedBytes)} of ${counted(eviction.maxBytes, 'byte')}, ${eviction.policy}`,
    ...sideBySide(['Pool, best victim first', ...rows(eviction.pool)], ['Exact order', ...rows(eviction.exact)]),
  ];
}

function drawSlots({ slots }: View): string[] {
  if (slots === undefined) return [];
  const most = Math.max(1, ...slots.nodes.map(({ keyCount }) => keyCount));
  const [busiest] = slots.busiest;
  return [
    ...slots.nodes.flatMap(({ address, ranges, keyCount }, node) => [
      `${node === slots.node ? '>' : ' '} Node ${node + 1}  ${address}  ${bar(keyCount / most)} ${counted(keyCount, 'key')}`,
      `          slots ${ranges.map((range) => [...new Set(range)].join('-')).join(', ')}`,
    ]),
    ...(busiest ? [`  Fullest slot: ${busiest.slot}, with ${counted(busiest.keyCount, 'key')}`] : []),
    ...slots.moving.map(({ slot, from, to }) => `  Slot ${slot} is moving from node ${from + 1} to node ${to + 1}`),
  ];
}

const PANELS: Record<Panel, (view: View) => string[]> = {
  tables: drawTables,
  cursor: drawCursors,
  deadlines: drawDeadlines,
  'lazy-free': drawLazyFree,
  eviction: drawEviction,
  slots: drawSlots,
};

/** The panels that have something to show. */
export function panelsFor({ deadlines, lazyFree }: View): Panel[] {
  const empty = { deadlines: deadlines.count === 0, 'lazy-free': lazyFree.count === 0 } as Record<Panel, boolean>;
  return (Object.keys(PANELS) as Panel[]).filter((panel) => !empty[panel]);
}

/** A view as text, set off by a rule down its left side. */
export function draw(view: View, panels: readonly Panel[]): string {
  const blocks = panels.map((panel) => PANELS[panel](view)).filter((lines) => lines.length > 0);
  const lines = blocks.flatMap((block, i) => (i === 0 ? block : ['', ...block]));
  return lines.map((line) => `  │ ${line}`.trimEnd()).join('\n');
}
