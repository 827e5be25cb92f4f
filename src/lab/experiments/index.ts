export type { ExperimentParameter } from './parameters.js';
export type { ExperimentProgress } from './progress.js';
export type { ExperimentConnection } from './redis-target.js';
export { type ExperimentFormat, formatExperiment, plotExperiment } from './render.js';
export type { ExperimentName, ExperimentResult, ExperimentRow, ExperimentTable } from './result.js';
export {
  type ExperimentListing,
  type ExperimentOptions,
  listExperiments,
  runExperiment,
} from './run.js';
