import { type Bytes, bytesToText } from '../../base/bytes.js';
import { scanPage } from '../../commands/scanning.js';
import type { Dict } from '../../structures/dict.js';
import { scanByCounting } from '../counting-cursor.js';
import type { Bench } from './experiment.js';
import { type ExperimentTable, table } from './result.js';
import { scanPages, type Trial } from './target.js';

export interface ChangeOptions {
  /** How many keys a changing table starts with. */
  changingKeys: number;
  /** COUNT for a changing table. */
  changingCount: number;
  /** How many keys are added or removed after each page. */
  writesPerPage: number;
  /** How many scans of each cursor under each change. */
  scans: number;
}

type Cursor = (trial: Trial, count: number) => AsyncIterable<string[]> | Iterable<string[]>;

const keyTable = ({ keyspace }: Trial): Dict<unknown> => keyspace!.databases[0].contents.keys.tables[0];

/** Buckets 0, 1, 2 and so on, in pages cut as SCAN cuts them. */
function* countingPages(trial: Trial, count: number): Iterable<string[]> {
  const step = (position: number, visit: (key: Bytes, value: unknown) => void): number =>
    scanByCounting(keyTable(trial), position, visit);
  let cursor = 0;
  do {
    const page: string[] = [];
    const options = { pattern: '*', count, type: undefined, withValues: false };
    cursor = scanPage(step, cursor, options, (key) => page.push(bytesToText(key)));
    yield page;
  } while (cursor !== 0);
}

/** SQL's LIMIT and OFFSET: each page lists the table afresh and skips as many keys as were returned before. */
function* offsetPages(trial: Trial, count: number): Iterable<string[]> {
  for (let offset = 0; offset < keyTable(trial).size; offset += count) {
    yield keyTable(trial)
      .keys()
      .slice(offset, offset + count)
      .map(bytesToText);
  }
}

/** Only the first exists in Redis. */
const CURSORS: Readonly<Record<string, Cursor>> = {
  'reverse-bit': ({ call, prefix }, count) => scanPages(call, `${prefix}*`, count),
  counting: countingPages,
  offset: offsetPages,
};

/** How many keys a change adds and removes in all, as multiples of those at the start. The oldest go first. */
const CHANGES: Readonly<Record<string, { adds: number; removes: number }>> = {
  growth: { adds: 3, removes: 0 },
  shrinking: { adds: 0, removes: 0.9 },
  churn: { adds: 0.5, removes: 0.5 },
};

class Tally {
  calls = 0;
  returned = 0;
  duplicates = 0;
  /** The keys that were there from a scan's start to its end. */
  owed = 0;
  missed = 0;
  ms = 0;
}

async function scanWhileChanging(
  trial: Trial,
  cursor: Cursor,
  { adds, removes }: (typeof CHANGES)[string],
  { changingKeys: keys, changingCount, writesPerPage }: ChangeOptions,
  { workload, progress }: Bench,
  tally: Tally,
): Promise<void> {
  const keyOf = (number: number): string => trial.prefix + workload.name(number);
  await workload.fill(trial, keyOf, keys);
  const seen = new Set<string>();
  // The table holds the keys with the numbers from `first` up to `end`.
  let [first, end, pages] = [0, keys, 0];
  let start = performance.now();
  let owedFrom = 0;
  for await (const page of cursor(trial, changingCount)) {
    tally.ms += performance.now() - start;
    tally.returned += page.length;
    for (const key of page) if (seen.size === seen.add(key).size) tally.duplicates++;
    owedFrom = first;
    const done = Math.min(1, (++pages * writesPerPage) / ((adds + removes) * keys));
    const [nextFirst, nextEnd] = [Math.round(done * removes * keys), keys + Math.round(done * adds * keys)];
    await workload.inBatches('removing keys', first, nextFirst, (numbers) => trial.call('DEL', ...numbers.map(keyOf)));
    await workload.write(trial, keyOf, end, nextEnd);
    [first, end] = [nextFirst, nextEnd];
    await progress.report('scanning', done);
    start = performance.now();
  }
  tally.calls += pages;
  tally.owed += keys - owedFrom;
  for (let number = owedFrom; number < keys; number++) if (!seen.has(keyOf(number))) tally.missed++;
}

const HEADING = {
  name: 'cursors',
  title: 'Scans of a changing table, summed',
  columns: {
    change: 'Change',
    cursor: 'Cursor',
    target: 'On',
    scans: 'Scans',
    calls: 'Calls',
    returned: 'Keys returned',
    duplicates: 'Duplicates',
    duplicatePercent: 'Duplicate %',
    owed: 'There throughout',
    missed: 'Missed',
    missedPercent: 'Missed %',
    pageUs: 'Mean page µs',
  },
};

/** Scans a table that is written to between pages, with each cursor under each kind of change. */
export async function compareCursors(options: ChangeOptions, bench: Bench): Promise<ExperimentTable> {
  const { scans } = options;
  const rows = [];
  for (const [change, amounts] of Object.entries(CHANGES)) {
    for (const [cursor, pages] of Object.entries(CURSORS)) {
      for (const target of cursor === 'reverse-bit' ? bench.targets : bench.targets.slice(0, 1)) {
        const tally = new Tally();
        for (let scan = 1; scan <= scans; scan++) {
          bench.progress.stage = `${target.name}: ${cursor} cursor under ${change}, scan ${scan} of ${scans}`;
          await target.trial((trial) => scanWhileChanging(trial, pages, amounts, options, bench, tally));
        }
        const duplicatePercent = (100 * tally.duplicates) / tally.returned;
        const missedPercent = (100 * tally.missed) / tally.owed;
        const pageUs = (1000 * tally.ms) / tally.calls;
        rows.push({ change, cursor, target: target.name, scans, ...tally, duplicatePercent, missedPercent, pageUs });
      }
    }
  }
  return table(HEADING, rows);
}
