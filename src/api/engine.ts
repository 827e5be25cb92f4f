import { checkOptions } from '../base/inputs.js';
import { chooseSeed } from '../base/random.js';
import type { ModuleOptions } from '../bundled/choice.js';
import { Topology } from '../cluster/topology.js';
import { AppendOnly } from '../commands/dumps/append-only.js';
import { saveOrThrow } from '../commands/dumps/saving.js';
import { savesByRule } from '../commands/dumps/shutdown.js';
import { followPersistence } from '../commands/dumps/start-up.js';
import { followConfiguredMaster, useReplication } from '../commands/replication/service.js';
import { ownModulesOf } from '../modules/catalogue.js';
import { catalogueFor } from '../profiles/catalogue.js';
import { withoutCommands } from '../profiles/disabling.js';
import type { ProfileName } from '../profiles/names.js';
import { type ConfigOptions, checkConfigOptions } from '../server/config/index.js';
import { checkReachable, Interception } from '../server/interception.js';
import { type ScriptLimits, Server } from '../server/server.js';
import { CLOCK_KINDS } from '../server/time/clock.js';
import { advanceTogether } from '../server/time/together.js';
import { type Client, classesFor, clientOn } from './client.js';
import { Connection } from './connection.js';
import { TEXT_VIEW } from './decode.js';
import type { ModuleList, WithModules } from './module-methods.js';
import { type StopOptions, startServer, stopServer } from './restart.js';
import { testRun } from './test-run.js';

export interface EngineOptions extends ModuleOptions {
  /** The server to answer as: its commands, options, errors, encodings and parameters. `redis-8.8` by default. */
  profile?: ProfileName;
  /** Commands to take away, as managed services do: `['CONFIG', 'DEBUG', 'CLIENT KILL']`. */
  disabledCommands?: readonly string[];
  /** Decides hashing and every random pick: a whole number below 2^32. Random by default; see `engine.seed`. */
  seed?: number;
  /**
   * `system`, the default, follows `Date.now()` and so fake timers too. `real` ignores fake timers, as a real server
   * does. `manual` moves only by `clock.advance`.
   */
  clock?: 'system' | 'real' | 'manual';
  /** The time at which the clock starts, in Unix ms. The present by default. */
  now?: number;
  /** Redis parameters, such as `{ databases: 4, 'lazyfree-lazy-user-del': true }`. */
  config?: ConfigOptions;
  /** The budget that ends a runaway Lua script. */
  scriptLimits?: ScriptLimits;
}

/** The one clock behind an engine's deadlines, timeouts and background work. */
export interface Clock {
  /** Unix time in ms. */
  now(): number;
  /** Moves time on by a whole number of ms, and does what fell due meanwhile. A negative number sets it back. */
  advance(ms: number): void;
}

/** @internal */
export const ENGINE_OPTIONS = [
  'profile',
  'disabledCommands',
  'seed',
  'clock',
  'now',
  'config',
  'scriptLimits',
  'modules',
  'disabledModules',
] as const;

/** @internal Why what looks like an engine or a cluster may be refused. */
export const ONE_COPY = 'It must come from this version of the package, and not from a bundled copy.';

/** The latest time that a `Date` can hold. */
const LATEST_TIME = 8.64e15;

function checkTime(time: number, what: string): void {
  if (Number.isInteger(time) && time >= 0 && time <= LATEST_TIME) return;
  throw new RangeError(`${what} must be a whole number of ms that leaves the clock between 1970 and the year 275760`);
}

function checkedLimits(limits: ScriptLimits = {}): ScriptLimits {
  checkOptions(limits, ['steps', 'memory', 'tokens', 'callDepth', 'nesting', 'commandTime']);
  const given = Object.entries(limits).filter(([, limit]) => limit !== undefined);
  for (const [name, limit] of given) {
    if (limit === Number.POSITIVE_INFINITY || (Number.isInteger(limit) && limit > 0)) continue;
    throw new RangeError(`scriptLimits.${name} must be a positive whole number or Infinity`);
  }
  return Object.fromEntries(given);
}

function inClusterMode(config: ConfigOptions): ConfigOptions {
  checkConfigOptions(config);
  return { ...config, 'cluster-enabled': true };
}

/** A Redis server in this process. */
export class Engine {
  /** Give this to `createEngine` to repeat a run. */
  readonly seed: number;
  /** The server that it answers as. */
  readonly profile: ProfileName;
  readonly clock: Clock;
  /** @internal */
  readonly server: Server;
  /** A type only. Without it a `Cluster`, which has all the public members, would pass for an engine. */
  declare protected readonly isEngine: true;

  /** @internal With a `topology`, the engine is a node of that cluster. */
  constructor(options: EngineOptions, topology?: Topology) {
    checkOptions(options, ENGINE_OPTIONS);
    const { clock = 'system', now, config = {} } = options;
    if (!CLOCK_KINDS.includes(clock)) throw new TypeError("clock must be 'system', 'real' or 'manual'");
    if (now !== undefined) checkTime(now, 'now');
    this.seed = chooseSeed(options.seed);
    const catalogue = catalogueFor(options.profile, options);
    const commands = withoutCommands(catalogue.commands, options.disabledCommands);
    this.profile = catalogue.release.profile as ProfileName;
    // Now, so that a method whose name is taken is reported with the modules' other faults.
    if (ownModulesOf(catalogue).length > 0) classesFor(catalogue);
    const server = new Server(catalogue, {
      seed: this.seed,
      clock,
      now,
      config: topology ? inClusterMode(config) : config,
      scriptLimits: checkedLimits(options.scriptLimits),
      disabledCommands: options.disabledCommands?.slice(),
    });
    server.commands = commands;
    this.server = server;
    testRun.watch?.(server.use(Interception).received);
    const member = server.settings['cluster-enabled']
      ? (topology ?? new Topology(this.seed, useReplication)).join(server)
      : undefined;
    testRun.race?.join(this);
    followPersistence(server);
    followConfiguredMaster(server);
    this.clock = {
      now: () => server.timers.now(),
      advance(ms) {
        checkTime(Number.isInteger(ms) ? server.timers.now() + ms : Number.NaN, "advance's argument");
        const servers = member?.topology.neighbours.servers ?? [server];
        if (member?.topology.hasReplicas) return advanceTogether(servers, ms);
        // No node may act before every clock has moved.
        for (const each of servers) each.timers.move(ms);
        for (const each of servers) each.advanceClock(0);
      },
    };
  }

  /** A new client, on database 0. */
  connect(): Client {
    checkReachable(this.server);
    return clientOn(new Connection(this.server), TEXT_VIEW);
  }

  /**
   * Ends the server as a power cut does. Its clients drop, new ones are refused, and all that it held in memory is gone.
   * With `graceful` it saves first; if that fails, this throws and the engine runs on.
   */
  stop(options?: StopOptions): void {
    stopServer(this.server, options);
  }

  /** Starts a stopped engine with the data that its persistence kept. If that is damaged, it throws and stays stopped. */
  start(): void {
    startServer(this.server);
  }

  /** `stop`, then `start`. */
  restart(options?: StopOptions): void {
    this.stop(options);
    this.start();
  }

  /**
   * Disconnects every client and stops all background work. An idle engine needs no closing. One that has an RDB file
   * and save rules saves first, and an append-only file on disk is synced. If that fails, this throws and it stays open.
   */
  close(): void {
    const { server } = this;
    if (!server.isClosed && savesByRule(server)) server.atomically(() => saveOrThrow(server));
    const log = server.used(AppendOnly);
    if (!server.isClosed && log?.isOnDisk) server.atomically(() => log.syncOrThrow());
    server.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

export function createEngine<const Modules extends ModuleList>(
  options: EngineOptions & { modules: Modules },
): WithModules<Engine, Modules>;
export function createEngine(options?: EngineOptions): Engine;
export function createEngine(options: EngineOptions = {}): Engine {
  return new Engine(options);
}

/** @internal The way in for the package's other entry points. */
export function serverOf(engine: Engine): Server {
  if (engine?.server instanceof Server) return engine.server;
  throw new TypeError(`Expected an engine, such as createEngine() or a client's .engine gives. ${ONE_COPY}`);
}
