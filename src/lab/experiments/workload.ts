import { figure } from '../wording.js';
import { one, type Parameters, whole } from './parameters.js';
import type { Progress } from './progress.js';
import type { Trial } from './target.js';

export interface WorkloadOptions {
  /** How keys are named. `{n}` stands for the key's number. */
  keyTemplate: string;
  /** The size of each value. */
  valueBytes: number;
}

const NUMBER = '{n}';
const LONGEST_TEMPLATE = 200;
/** The template is repeated in every output, where these could move the cursor or reorder the text. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;
const MOST_BYTES = 2 ** 30;
const BATCH_KEYS = 1000;
const BATCH_BYTES = 2 ** 20;
/** Redis's timer fires ten times a second unless `hz` says otherwise. */
const LONGER_THAN_A_TICK_MS = 120;

export const WORKLOAD_PARAMETERS: Parameters<WorkloadOptions> = {
  keyTemplate: {
    summary: `how keys are named; ${NUMBER} is the key's number`,
    default: `key:${NUMBER}`,
    expected: `text of at most ${LONGEST_TEMPLATE} printable characters with ${NUMBER} in it once`,
    accepts: (value) =>
      typeof value === 'string' &&
      value.length <= LONGEST_TEMPLATE &&
      value.split(NUMBER).length === 2 &&
      !UNPRINTABLE.test(value),
  },
  valueBytes: one('the size of each value', 16, whole(0, BATCH_BYTES)),
};

/** The numbers from `from` up to, but not including, `to`. */
export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, i) => from + i);

/** The user's keys and values, and the ways to write many of them. */
export class Workload {
  readonly value: string;
  private readonly before: string;
  private readonly after: string;
  private readonly batchSize: number;
  private readonly progress: Progress;

  constructor({ keyTemplate, valueBytes }: WorkloadOptions, mostKeys: number, progress: Progress) {
    const bytes = mostKeys * (new TextEncoder().encode(keyTemplate).length + valueBytes);
    if (bytes > MOST_BYTES) {
      throw new RangeError(`${figure(mostKeys)} such keys and values take ${figure(bytes)} bytes; the limit is 1 GiB`);
    }
    [this.before, this.after] = keyTemplate.split(NUMBER);
    this.value = 'x'.repeat(valueBytes);
    this.batchSize = Math.min(BATCH_KEYS, Math.floor(BATCH_BYTES / valueBytes));
    this.progress = progress;
  }

  readonly name = (number: number): string => this.before + number + this.after;

  /** The numbers from `from` up to `to`, in batches that suit one command. */
  async inBatches(activity: string, from: number, to: number, send: (numbers: number[]) => unknown): Promise<void> {
    for (let first = from; first < to; first += this.batchSize) {
      await this.progress.report(activity, (first - from) / (to - from));
      await send(range(first, Math.min(to, first + this.batchSize)));
    }
  }

  /** Writes the keys with the numbers from `from` up to `to`. */
  write({ call }: Trial, keyOf: (number: number) => string, from: number, to: number): Promise<void> {
    return this.inBatches('writing keys', from, to, (numbers) =>
      call('MSET', ...numbers.flatMap((number) => [keyOf(number), this.value])),
    );
  }

  /** Writes `count` keys and lets their table come to rest, so that both targets start from the same shape. */
  async fill(trial: Trial, keyOf: (number: number) => string, count: number): Promise<void> {
    await this.write(trial, keyOf, 0, count);
    const lookUpAll = (): Promise<void> =>
      this.inBatches('finishing the rehash', 0, count, async (numbers) => {
        if (Number(await trial.call('EXISTS', ...numbers.map(keyOf))) === numbers.length) return;
        throw new Error('The server lost keys that were just written. If it evicts, raise maxmemory or use fewer keys');
      });
    await lookUpAll();
    // The next tick grows a table that is exactly full.
    if (!Number.isInteger(Math.log2(count))) return;
    await trial.wait(LONGER_THAN_A_TICK_MS);
    await lookUpAll();
  }
}

/** Names `count` keys so that, for each of `shares`, one MATCH pattern picks that share of them. */
export class Selection {
  private readonly prefix: string;
  private readonly workload: Workload;
  private readonly count: number;
  /** Ascending. A key's name starts with the place of the first share that takes it in. */
  private readonly shares: readonly number[];

  constructor(prefix: string, workload: Workload, count: number, shares: readonly number[]) {
    this.prefix = prefix;
    this.workload = workload;
    this.count = count;
    this.shares = shares.toSorted((a, b) => a - b);
  }

  readonly keyOf = (number: number): string => {
    const place = this.shares.findIndex((share) => number < Math.round(share * this.count));
    return `${this.prefix}${place < 0 ? 'x' : place}:${this.workload.name(number)}`;
  };

  patternFor(share: number): string {
    return `${this.prefix}[0-${this.shares.indexOf(share)}]:*`;
  }
}
