import type { Parameters } from './parameters.js';
import type { Progress } from './progress.js';
import type { ExperimentTable } from './result.js';
import type { Target } from './target.js';
import type { Workload, WorkloadOptions } from './workload.js';

/** What an experiment is given to work with. */
export interface Bench {
  readonly seed: number;
  readonly workload: Workload;
  /** The engine, then the real server if the user named one. */
  readonly targets: readonly Target[];
  readonly progress: Progress;
  /** Tells the reader what was left out or done another way. A repeated note is shown once. */
  note(text: string): void;
}

export interface Experiment<Options> {
  readonly summary: string;
  /** Its own, beside the workload's. */
  readonly parameters: Parameters<Options>;
  /** Throws if values that are each within their limits are too much together. */
  check?(options: Options): void;
  /** The most keys that it holds at one time. */
  mostKeys(options: Options): number;
  run(options: Options & WorkloadOptions, bench: Bench): Promise<ExperimentTable[]>;
}
