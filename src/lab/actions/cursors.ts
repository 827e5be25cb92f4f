import type { Bytes } from '../../base/bytes.js';
import { scanByCounting } from '../counting-cursor.js';
import { counted } from '../wording.js';
import { Mistake, type Workbench } from '../workbench.js';
import { type Action, readNumber } from './action.js';

const MOST_STEPS = 10_000_000;

/** Returns false once there is no page to go on to. */
function scanOn(bench: Workbench, options: Bytes[]): boolean {
  const reply = bench.send(['SCAN', String(bench.cursors.reversed), ...options]);
  return Array.isArray(reply) && bench.cursors.reversed !== 0;
}

function count({ client: { server, db }, watcher, cursors }: Workbench, steps: number): string {
  if (db.contents.keys.slotCount > 1) throw new Mistake('The counting cursor walks one table, so not a cluster.');
  const table = db.contents.keys.tableAt(0);
  if (!table?.size) return 'There are no keys to walk.';
  watcher.tables.order = 'counting';
  server.atomically(() => {
    let left = steps;
    do cursors.counting = scanByCounting(table, cursors.counting, () => {});
    while (cursors.counting !== 0 && --left > 0);
  });
  watcher.tables.order = 'reversed';
  if (cursors.counting !== 0) return `The counting cursor stands at ${cursors.counting}.`;
  const { missed } = watcher.tables.scansOf(table).find(({ order }) => order === 'counting')!;
  return `The counting cursor is finished, and missed ${counted(missed.count, 'key')}.`;
}

export const cursorActions: Action[] = [
  {
    name: '.next',
    usage: '[MATCH pattern] [COUNT count] [TYPE type]',
    summary: 'Sends SCAN with the cursor that the last one gave.',
    takes: [0, Number.POSITIVE_INFINITY],
    run(bench, options) {
      scanOn(bench, options);
      return undefined;
    },
  },
  {
    name: '.finish',
    usage: '[MATCH pattern] [COUNT count] [TYPE type]',
    summary: 'Repeats .next until the cursor is 0.',
    takes: [0, Number.POSITIVE_INFINITY],
    run(bench, options) {
      let calls = 1;
      while (scanOn(bench, options)) calls++;
      return `That took ${counted(calls, 'call')} of SCAN.`;
    },
  },
  {
    name: '.count',
    usage: '[buckets]',
    summary: 'Walks the key table with a plain counting cursor, for that many buckets or to the end.',
    takes: [0, 1],
    run: (bench, [steps]) => count(bench, steps === undefined ? MOST_STEPS : readNumber(steps, 1, MOST_STEPS)),
  },
];
