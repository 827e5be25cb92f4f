import { largest, latencies, type Pause, pausesDuring } from './timing.js';

const FIRST_POINT = 64;

/** Notes when insert number `insert` began and ended. */
export type RecordInsert = (insert: number, start: number, end: number) => void;

/**
 * The time of every insert into one kind of table, with the garbage collector's pauses taken out and kept apart.
 * A table stalls at the same inserts in every round and the operating system does not, so each insert counts with
 * its best time over the rounds.
 */
export class InsertTimes {
  private readonly best: Float32Array;
  /** Each pause of each round, with the insert that it fell in or after. */
  private pauses: { insert: number; ms: number }[] | undefined = [];
  private worstAsSeen = 0;
  private rounds = 0;

  constructor(inserts: number) {
    this.best = new Float32Array(inserts).fill(Number.POSITIVE_INFINITY);
  }

  async round(grow: (record: RecordInsert) => Promise<void>): Promise<void> {
    const starts = new Float64Array(this.best.length);
    const times = new Float32Array(this.best.length);
    // Under --expose-gc, the last table's garbage is not charged to this one.
    globalThis.gc?.();
    const pauses = await pausesDuring(() =>
      grow((insert, start, end) => {
        starts[insert] = start;
        times[insert] = end - start;
      }),
    );
    this.worstAsSeen = Math.max(this.worstAsSeen, largest(times));
    if (pauses) this.takeOut(pauses, starts, times);
    else this.pauses = undefined;
    times.forEach((time, insert) => {
      if (time < this.best[insert]) this.best[insert] = time;
    });
    this.rounds++;
  }

  summary() {
    const pauses = this.pauses?.map((pause) => pause.ms);
    return {
      inserts: this.best.length,
      ...latencies(this.best),
      worstAsSeenUs: this.worstAsSeen * 1000,
      gcPauses: pauses && pauses.length / this.rounds,
      gcTotalMs: pauses && pauses.reduce((sum, ms) => sum + ms, 0) / this.rounds,
      gcLongestMs: pauses && largest(pauses),
    };
  }

  /** The worst insert and the longest pause in each doubling. */
  timeline(): { keys: number; worstUs: number; gcLongestMs: number | undefined }[] {
    const points = [];
    for (let from = 0; from < this.best.length; ) {
      const to = Math.min(this.best.length, Math.max(FIRST_POINT, from * 2));
      const pauses = this.pauses?.filter(({ insert }) => insert >= from && insert < to).map(({ ms }) => ms);
      const worstUs = largest(this.best.subarray(from, to)) * 1000;
      points.push({ keys: to, worstUs, gcLongestMs: pauses && largest(pauses) });
      from = to;
    }
    return points;
  }

  private takeOut(pauses: Pause[], starts: Float64Array, times: Float32Array): void {
    // Latest first, so that an insert which two pauses fell in still reaches the earlier one once shortened.
    let insert = starts.length - 1;
    for (const { startTime, duration } of pauses.toReversed()) {
      if (startTime < starts[0]) break;
      while (starts[insert] > startTime) insert--;
      this.pauses?.push({ insert, ms: duration });
      const start = starts[insert];
      const overlap = Math.min(start + times[insert], startTime + duration) - Math.max(start, startTime);
      times[insert] -= Math.max(0, overlap);
    }
  }
}
