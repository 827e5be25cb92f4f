import { createEngine, Engine, type EngineOptions, serverOf } from '../../api/engine.js';
import { checkOptions } from '../../api/inputs.js';
import { bytesToText } from '../../base/bytes.js';
import type { Background } from '../../server/background.js';
import { Config, type ConfigOptions } from '../../server/config/index.js';
import { PARAMETERS } from '../../server/config/parameters.js';
import type { Server } from '../../server/server.js';
import { checkType } from '../support.js';
import { restoreData, type SavedData, saveData } from './data.js';
import { restoreScripts, type SavedScripts, saveScripts } from './scripts.js';

export interface RestoreOptions {
  /**
   * True by default: the engine's clock is set to the snapshot's time, so every TTL is what it was then.
   * With false the clock is left alone, and keys die at the same Unix time as they would have.
   */
  rewindClock?: boolean;
}

/** An engine's data and scripts at one instant. It never changes, and can be restored any number of times. */
export class Snapshot {
  /** The engine's clock when it was taken, in Unix ms. */
  readonly time: number;
  /** @internal */
  readonly data: SavedData;
  /** @internal */
  readonly scripts: SavedScripts;
  /** @internal */
  readonly ticks: Background['plan'];
  /** @internal */
  readonly nextDatabaseToSweep: number;
  /** @internal */
  readonly isClustered: boolean;
  /** @internal What makes a like engine. */
  readonly options: EngineOptions;

  /** @internal */
  constructor(server: Server) {
    const { seed, manualClock, scriptLimits } = server.options;
    this.time = server.timers.now();
    this.data = saveData(server.keyspace);
    this.scripts = saveScripts(server);
    this.ticks = server.background.plan;
    this.nextDatabaseToSweep = server.background.activeExpiry.nextDatabase;
    this.isClustered = server.settings['cluster-enabled'];
    this.options = { seed, scriptLimits, clock: manualClock ? 'manual' : 'system', config: changedConfig(server) };
  }
}

function changedConfig({ config }: Server): ConfigOptions {
  const defaults = new Config({});
  const names = Array.from(PARAMETERS.values(), ({ name }) => name);
  const changed = names.filter((name) => config.get(name) !== defaults.get(name));
  return Object.fromEntries(changed.map((name) => [name, bytesToText(config.get(name)!)]));
}

/** Saves every database with its TTLs and the exact state of its tables, and the scripts. The engine is not disturbed. */
export function snapshot(engine: Engine): Snapshot {
  return new Snapshot(serverOf(engine));
}

/** Puts a snapshot, of this engine or another, in place of the engine's data and scripts. Clients stay connected. */
export function restore(engine: Engine, saved: Snapshot, options: RestoreOptions = {}): void {
  const server = serverOf(engine);
  checkSnapshot(saved);
  checkFits(server, saved);
  checkOptions(options, ['rewindClock']);
  checkType('rewindClock', options.rewindClock, 'boolean');
  const rewinds = options.rewindClock ?? true;

  if (rewinds) engine.clock.advance(saved.time - engine.clock.now());
  server.atomically(() => {
    restoreScripts(server, saved.scripts);
    restoreData(server.keyspace, saved.data);
    server.background.activeExpiry.nextDatabase = saved.nextDatabaseToSweep;
  });
  if (rewinds) server.background.plan = saved.ticks;
}

/** A new engine with the seed, config, data and scripts of an engine or a snapshot. */
export function fork(source: Engine | Snapshot, options: RestoreOptions = {}): Engine {
  const saved = source instanceof Engine ? snapshot(source) : source;
  checkSnapshot(saved);
  if (saved.isClustered) throw new TypeError("A cluster's node cannot be forked; restore it in a new cluster instead");
  const engine = createEngine(saved.options);
  restore(engine, saved, options);
  return engine;
}

function checkSnapshot(saved: unknown): void {
  if (!(saved instanceof Snapshot)) throw new TypeError('Expected a snapshot from snapshot(engine)');
}

function checkFits({ isClosed, settings }: Server, { isClustered, data }: Snapshot): void {
  if (isClosed) throw new Error('The engine is closed');
  if (isClustered !== settings['cluster-enabled']) {
    throw new TypeError('Either both the snapshot and the engine must be in cluster mode, or neither');
  }
  if (data.databases.length !== settings.databases) {
    throw new RangeError(`The snapshot has ${data.databases.length} databases, and the engine ${settings.databases}`);
  }
}
