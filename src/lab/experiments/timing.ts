import { sleep } from './progress.js';

export interface Pause {
  readonly startTime: number;
  /** In ms. */
  readonly duration: number;
}

export interface Latencies {
  p50Us: number;
  p99Us: number;
  p999Us: number;
  worstUs: number;
}

/** Node tells of a pause some turns of the event loop after it. */
const PAUSE_DELIVERY_MS = 20;

/** Percentiles by nearest rank, of times in ms. */
export function latencies(times: ArrayLike<number>): Latencies {
  const sorted = Float64Array.from(times).sort();
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] * 1000;
  return { p50Us: at(0.5), p99Us: at(0.99), p999Us: at(0.999), worstUs: at(1) };
}

export function largest(values: Iterable<number>): number {
  let most = 0;
  for (const value of values) most = Math.max(most, value);
  return most;
}

export function longestPauseUs(pauses: Pause[] | undefined): number | undefined {
  return pauses && largest(pauses.map((pause) => pause.duration)) * 1000;
}

/** Runs `work` and gives the garbage collector's pauses meanwhile, in order; undefined in a browser, which hides them. */
export async function pausesDuring(work: () => Promise<void>): Promise<Pause[] | undefined> {
  const { supportedEntryTypes } = PerformanceObserver as unknown as { supportedEntryTypes: string[] };
  if (!supportedEntryTypes.includes('gc')) return void (await work());
  const pauses: Pause[] = [];
  const observer = new PerformanceObserver((list) => pauses.push(...list.getEntries()));
  observer.observe({ entryTypes: ['gc'] });
  try {
    await work();
    const end = performance.now();
    await sleep(PAUSE_DELIVERY_MS);
    return [...pauses, ...observer.takeRecords()].filter((pause) => pause.startTime < end);
  } finally {
    observer.disconnect();
  }
}
