import { checkOptions } from '../../api/inputs.js';
import { chooseSeed } from '../../base/random.js';
import { blocking } from './blocking.js';
import { chains } from './chains.js';
import { EngineTarget } from './engine-target.js';
import type { Experiment } from './experiment.js';
import { expiry } from './expiry.js';
import { growth } from './growth.js';
import { type ExperimentParameter, resolveParameters } from './parameters.js';
import { type ExperimentProgress, Progress } from './progress.js';
import { type Connect, RedisTarget } from './redis-target.js';
import type { ExperimentName, ExperimentResult } from './result.js';
import { scan } from './scan.js';
import { WORKLOAD_PARAMETERS, Workload, type WorkloadOptions } from './workload.js';

const EXPERIMENTS = { growth, chains, scan, blocking, expiry };

interface RunOptions {
  /** Decides the engine's hashing, so that its counts repeat: a whole number below 2^32. Random by default. */
  seed?: number;
  /** Opens a new connection to an empty database of a real server, which is then measured beside the engine. */
  redis?: Connect;
  /** Called about ten times a second. */
  onProgress?: (progress: ExperimentProgress) => void;
  /** Stops the run. The promise rejects once a real server has been cleaned up. */
  signal?: AbortSignal;
}

type OwnOptions<Name extends ExperimentName> = (typeof EXPERIMENTS)[Name] extends Experiment<infer Own> ? Own : never;

export type ExperimentOptions<Name extends ExperimentName> = Partial<OwnOptions<Name> & WorkloadOptions> & RunOptions;

export interface ExperimentListing {
  name: ExperimentName;
  summary: string;
  parameters: Readonly<Record<string, ExperimentParameter>>;
}

/** Each experiment, with its parameters, their defaults and their limits. */
export function listExperiments(): ExperimentListing[] {
  return Object.entries(EXPERIMENTS).map(([name, { summary, parameters }]) => ({
    name: name as ExperimentName,
    summary,
    parameters: { ...parameters, ...WORKLOAD_PARAMETERS },
  }));
}

/** Runs one experiment on the engine and, given `redis`, on a real server too. */
export async function runExperiment<Name extends ExperimentName>(
  name: Name,
  options: ExperimentOptions<Name> = {},
): Promise<ExperimentResult> {
  const listing = listExperiments().find((other) => other.name === name);
  if (!listing)
    throw new TypeError(`No experiment is called '${name}'; there are ${Object.keys(EXPERIMENTS).join(', ')}`);
  const given: Record<string, unknown> = options;
  checkOptions(given, [...Object.keys(listing.parameters), 'seed', 'redis', 'onProgress', 'signal']);
  if (options.redis !== undefined && typeof options.redis !== 'function') {
    throw new TypeError('redis must be a function that opens a connection, such as () => new Redis(url)');
  }
  if (options.onProgress !== undefined && typeof options.onProgress !== 'function') {
    throw new TypeError('onProgress must be a function');
  }
  if (options.signal !== undefined && typeof options.signal?.throwIfAborted !== 'function') {
    throw new TypeError('signal must be an AbortSignal');
  }
  const experiment = EXPERIMENTS[name] as Experiment<object>;
  const parameters = resolveParameters(listing.parameters, given) as ExperimentResult['parameters'] & WorkloadOptions;
  experiment.check?.(parameters);
  const seed = chooseSeed(options.seed);
  const progress = new Progress(options.onProgress, options.signal);
  const workload = new Workload(parameters, experiment.mostKeys(parameters), progress);

  const notes = new Set<string>();
  const redis = options.redis && new RedisTarget(options.redis, progress);
  const targets = [new EngineTarget(seed), ...(redis ? [redis] : [])];
  try {
    await redis?.start();
    const tables = await experiment.run(parameters, {
      seed,
      workload,
      targets,
      progress,
      note: (text) => notes.add(text),
    });
    const redisVersion = redis?.version ?? null;
    return { version: 1, experiment: name, seed, parameters, redisVersion, tables, notes: [...notes] };
  } finally {
    await redis?.close();
  }
}
