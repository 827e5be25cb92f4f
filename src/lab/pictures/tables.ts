import type { CursorOrder, TableName } from '../events.js';
import type { BucketView, View } from '../views/types.js';
import { binary, counted, figure } from '../wording.js';
import { positionOf } from './cursors.js';
import { keyPiece } from './keys.js';
import { columns, heading, type Piece, type Row, styled } from './rows.js';

const MOST_ROWS_IN_ONE_COLUMN = 8;
const LOAD_MARKS = ' ▁▂▃▄▅▆▇█';
/** The mean chain length that fills a mark. */
const FULL_LOAD = 2;
const CURSOR_FLAGS: Record<CursorOrder, string> = { reversed: 'cursor', counting: 'counter', own: 'your cursor' };

export function isMarked({ marked }: View, name: TableName, bucket: number): boolean {
  return marked.places.some((place) => place.table === name && place.bucket === bucket);
}

/** What points at a bucket. */
export function flagsAt({ dict, scans }: View, name: TableName, bucket: number): string[] {
  const cursors = scans.filter((scan) => {
    if (scan.isFinished || scan.elsewhere || (scan.slot ?? dict.slot) !== dict.slot) return false;
    return (scan.order === 'counting' ? scan.cursor : positionOf(scan) % dict[name]!.bucketCount) === bucket;
  });
  const index = name === 'main' && bucket === dict.rehashIndex ? ['rehash index'] : [];
  return [...index, ...cursors.map(({ order }) => CURSOR_FLAGS[order])];
}

function drawChain({ keys, notes, count }: BucketView, view: View): Piece[] {
  const links = keys.map((key, i) => keyPiece(key, view, notes?.[i]));
  if (count > keys.length) links.push(`${figure(count - keys.length)} more`);
  return count === 0 ? [styled('faint', '·')] : links.flatMap((link) => [' → ', link]).slice(1);
}

function drawTable(view: View, name: TableName, title: string): { head: Row[]; rows: Row[] } {
  const { bucketCount, entryCount, buckets, load } = view.dict[name]!;
  const rows = buckets.map((chain): Row => {
    const { bucket } = chain;
    const number = `${String(bucket).padStart(String(bucketCount - 1).length)} ${binary(bucket, Math.log2(bucketCount))}`;
    return [
      ...(isMarked(view, name, bucket) ? ['▸ ', styled('current', number)] : ['  ', styled('faint', number)]),
      '  ',
      ...drawChain(chain, view),
      ...flagsAt(view, name, bucket).map((flag) => styled('flag', `  ← ${flag}`)),
    ];
  });
  const sizes = `${title}: ${counted(entryCount, view.dict.entryName ?? 'key')}, ${counted(bucketCount, 'bucket')}`;
  if (load === undefined) return { head: [heading(sizes)], rows };
  const marks = load.map((mean) => LOAD_MARKS[Math.ceil(Math.min(1, mean / FULL_LOAD) * (LOAD_MARKS.length - 1))]);
  return {
    head: [heading(`${sizes}, ${buckets.length} of them shown`), ['  load ', styled('cells', marks.join(''))]],
    rows,
  };
}

function drawDict(view: View, width: number): Row[] {
  const { insideKey, slot, target } = view.dict;
  const database = view.replication ? `Node ${view.replication.node + 1}, database ${view.db}` : `Database ${view.db}`;
  const keyTable = slot === undefined ? database : `Slot ${slot}`;
  const owner = insideKey === undefined ? keyTable : `Inside "${insideKey}"`;
  if (target === undefined) {
    const { head, rows } = drawTable(view, 'main', owner);
    const half = rows.length / 2;
    const isTall = rows.length > MOST_ROWS_IN_ONE_COLUMN;
    return [...head, ...(isTall ? columns(rows.slice(0, half), rows.slice(half), width) : rows)];
  }
  const from = drawTable(view, 'main', 'Old table');
  const to = drawTable(view, 'target', 'New table');
  return [
    heading(`${owner}, in the middle of a resize`),
    ...columns([...from.head, ...from.rows], [...to.head, ...to.rows], width),
  ];
}

export function drawTables(view: View, width: number): Row[] {
  const others = view.databases.filter(({ db }) => db !== view.db);
  return [
    ...drawDict(view, width),
    ...others.map(({ db, keyCount }) => [`Database ${db}: ${counted(keyCount, 'key')}, not shown`]),
    ...(view.user === 'default' ? [] : [[`Logged in as "${view.user}"`]]),
  ];
}
