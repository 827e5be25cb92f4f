import type { TableName } from '../lab/events.js';
import type { BucketView, View } from '../lab/views/types.js';
import { binary, counted, figure } from '../lab/wording.js';

const GAP = 4;
const LOAD_MARKS = ' ▁▂▃▄▅▆▇█';
/** The mean chain length that fills a mark. */
const FULL_LOAD = 2;

export function sideBySide(left: string[], right: string[]): string[] {
  const width = Math.max(...left.map((line) => line.length)) + GAP;
  const height = Math.max(left.length, right.length);
  return Array.from({ length: height }, (_, row) => (left[row] ?? '').padEnd(width) + (right[row] ?? ''));
}

function drawChain({ keys, count }: BucketView, { deadlines }: View): string {
  const isDead = (key: string): boolean => deadlines.shown.some((shown) => shown.key === key && shown.left < 0);
  const links = keys.map((key) => (key || '""') + (isDead(key) ? ' (dead)' : ''));
  if (count > keys.length) links.push(`${figure(count - keys.length)} more`);
  return links.join(' → ') || '·';
}

function drawTable(view: View, name: TableName, title: string): string[] {
  const { bucketCount, entryCount, buckets, load } = view.dict[name]!;
  const rows = buckets.map((chain) => {
    const { bucket } = chain;
    const isMarked = view.marked.places.some((place) => place.table === name && place.bucket === bucket);
    const number = String(bucket).padStart(String(bucketCount - 1).length);
    const index = name === 'main' && bucket === view.dict.rehashIndex ? '  ← rehash index' : '';
    return `${isMarked ? '>' : ' '} ${number} ${binary(bucket, Math.log2(bucketCount))}  ${drawChain(chain, view)}${index}`;
  });
  const heading = `${title}: ${counted(entryCount, 'key')}, ${counted(bucketCount, 'bucket')}`;
  if (load === undefined) return [heading, ...rows];
  const marks = load.map((mean) => LOAD_MARKS[Math.ceil(Math.min(1, mean / FULL_LOAD) * (LOAD_MARKS.length - 1))]);
  return [`${heading}, ${buckets.length} of them shown`, `  [${marks.join('')}]`, ...rows];
}

export function drawTables(view: View): string[] {
  const { insideKey, slot, main, target, rehashIndex } = view.dict;
  const keyTable = slot === undefined ? `Database ${view.db}` : `Slot ${slot}`;
  const owner = insideKey === undefined ? keyTable : `Inside "${insideKey}"`;
  if (target === undefined) return drawTable(view, 'main', owner);
  const tables = [drawTable(view, 'main', 'Old table'), drawTable(view, 'target', 'New table')];
  const heading = `${owner}, resizing: the rehash index is ${rehashIndex}`;
  return [heading, ...(main.load || target.load ? tables.flat() : sideBySide(tables[0], tables[1]))];
}
