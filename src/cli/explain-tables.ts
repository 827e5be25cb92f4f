import type { TableName } from '../lab/events.js';
import type { BucketView, View } from '../lab/views/types.js';
import { binary, counted, figure } from '../lab/wording.js';
import { columns } from './explain-terminal.js';

const MOST_ROWS_IN_ONE_COLUMN = 8;
const LOAD_MARKS = ' ▁▂▃▄▅▆▇█';
/** The mean chain length that fills a mark. */
const FULL_LOAD = 2;

function drawChain({ keys, count }: BucketView, { deadlines }: View): string {
  const isDead = (key: string): boolean => deadlines.shown.some((shown) => shown.key === key && shown.left < 0);
  const links = keys.map((key) => (key || '""') + (isDead(key) ? ' (dead)' : ''));
  if (count > keys.length) links.push(`${figure(count - keys.length)} more`);
  return links.join(' → ') || '·';
}

function drawTable(view: View, name: TableName, title: string): { head: string[]; rows: string[] } {
  const { bucketCount, entryCount, buckets, load } = view.dict[name]!;
  const rows = buckets.map((chain) => {
    const { bucket } = chain;
    const isMarked = view.marked.places.some((place) => place.table === name && place.bucket === bucket);
    const number = String(bucket).padStart(String(bucketCount - 1).length);
    const index = name === 'main' && bucket === view.dict.rehashIndex ? '  ← rehash index' : '';
    return `${isMarked ? '▸' : ' '} ${number} ${binary(bucket, Math.log2(bucketCount))}  ${drawChain(chain, view)}${index}`;
  });
  const heading = `${title}: ${counted(entryCount, 'key')}, ${counted(bucketCount, 'bucket')}`;
  if (load === undefined) return { head: [heading], rows };
  const marks = load.map((mean) => LOAD_MARKS[Math.ceil(Math.min(1, mean / FULL_LOAD) * (LOAD_MARKS.length - 1))]);
  return { head: [`${heading}, ${buckets.length} of them shown`, `  load ${marks.join('')}`], rows };
}

function drawDict(view: View): string[] {
  const { insideKey, slot, target } = view.dict;
  const keyTable = slot === undefined ? `Database ${view.db}` : `Slot ${slot}`;
  const owner = insideKey === undefined ? keyTable : `Inside "${insideKey}"`;
  if (target === undefined) {
    const { head, rows } = drawTable(view, 'main', owner);
    const half = rows.length / 2;
    return [
      ...head,
      ...(rows.length > MOST_ROWS_IN_ONE_COLUMN ? columns(rows.slice(0, half), rows.slice(half)) : rows),
    ];
  }
  const from = drawTable(view, 'main', 'Old table');
  const to = drawTable(view, 'target', 'New table');
  return [`${owner}, in the middle of a resize`, ...columns([...from.head, ...from.rows], [...to.head, ...to.rows])];
}

export function drawTables(view: View): string[] {
  const others = view.databases.filter(({ db }) => db !== view.db);
  return [
    ...drawDict(view),
    ...others.map(({ db, keyCount }) => `Database ${db}: ${counted(keyCount, 'key')}, not shown`),
    ...(view.user === 'default' ? [] : [`Logged in as "${view.user}"`]),
  ];
}
