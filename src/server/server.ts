import Denque from 'denque';
import type { Bytes } from '../base/bytes.js';
import { Hook } from '../base/hook.js';
import { Keyspace } from '../keyspace/keyspace.js';
import type { Reply } from '../protocol/reply.js';
import type { Settings } from '../settings/settings.js';
import { Users } from './acl/users.js';
import { Client, type ClientOutput, type Peer } from './clients/client.js';
import type { Pause } from './clients/pause.js';
import { Config, type ConfigOptions } from './config/index.js';
import type { Catalogue } from './declarations/catalogue.js';
import type { Command, CommandTable } from './declarations/command-table.js';
import { Gates, type Origin } from './dispatch/gates.js';
import { Phases } from './dispatch/phases.js';
import type { EffectStream } from './effects/stream.js';
import type { Interception } from './interception.js';
import { MemoryLimit } from './limits/memory-limit.js';
import { WriteBan } from './limits/write-ban.js';
import { ServerStats } from './observing/stats.js';
import { Background } from './time/background.js';
import { type ClockKind, Timers } from './time/clock.js';

/** The release whose behaviour the handlers follow. An engine reports `catalogue.release`. */
export const REDIS_VERSION = '8.8.0';

/** What one run of a script may use. Each is a positive whole number, or Infinity. */
export interface ScriptLimits {
  /**
   * About one for each operator evaluated: 2 billion by default. It also limits real time, to a second for each
   * 200 million steps, or to 10 seconds if that is more.
   */
  steps?: number;
  /** The bytes that the script holds at once, with the data that it adds: 512 MiB by default. */
  memory?: number;
  /** The names, numbers, strings and symbols in a source: 400,000 by default. */
  tokens?: number;
  /** 20,000 by default. */
  callDepth?: number;
  /** How deeply the source may nest: 200 by default. */
  nesting?: number;
  /** The real ms spent in commands that are not constant-time, such as KEYS: 15,000 by default. */
  commandTime?: number;
}

export interface ServerOptions {
  readonly seed: number;
  readonly clock: ClockKind;
  readonly now: number | undefined;
  readonly config: ConfigOptions;
  readonly scriptLimits: ScriptLimits;
  readonly disabledCommands?: readonly string[];
}

/** From the chattiest up, as `loglevel` names them. */
export const LOG_LEVELS = ['debug', 'verbose', 'notice', 'warning'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export type ServiceClass<S> = new (server: Server) => S;

/** One engine's state beyond its keys: its clients, its clock, and the points where features attach. */
export class Server {
  readonly catalogue: Catalogue;
  /** The catalogue's table, unless this engine has renamed a command. */
  commands: CommandTable;
  readonly options: ServerOptions;
  readonly config: Config;
  readonly settings: Settings;
  readonly keyspace: Keyspace;
  readonly timers: Timers;
  readonly background: Background;
  readonly gates = new Gates();
  readonly clients = new Map<number, Client>();
  startedAt: number;
  restarts = 0;
  stats = new ServerStats();
  /** The client whose command is running; inside a script, the one that started it. */
  currentClient: Client | undefined = undefined;
  /** Set while CLIENT PAUSE is in force. */
  pause: Pause | undefined = undefined;
  /** Set while somebody listens to the effects of writes. */
  effects: EffectStream | undefined = undefined;
  /** Set once a testing tool is in use. */
  interception: Interception | undefined = undefined;
  /** Set for an engine that stands in for a production server: see `Users.acceptsAnyLogin`. */
  isStandIn = false;
  /** While true, every new connection is refused. */
  isStopped = false;
  /** True from `engine.stop()` until the data has been loaded again. What it holds meanwhile is not its data. */
  isHalted = false;
  isClosed = false;

  /** A command is about to run, whatever its origin. */
  readonly commandStarting = new Hook<[client: Client, command: Command, argv: Bytes[], origin: Origin]>();
  /** A command has run, whatever its origin. The reply is undefined if the command is now waiting. */
  readonly commandRan = new Hook<
    [client: Client, command: Command, argv: Bytes[], reply: Reply | undefined, micros: number, origin: Origin]
  >();
  /** What runs once a client's request has been answered, or timers have run. No client is current. */
  readonly afterwards = new Phases();
  readonly clientConnected = new Hook<[client: Client]>();
  /** RESET, or a disconnect: drop whatever is held for this client. */
  readonly clientReset = new Hook<[client: Client]>();
  readonly closing = new Hook<[]>();
  /** It has stopped, or started again. */
  readonly stoppedChanged = new Hook<[]>();
  /** A line for the log, which only `keyspace serve` keeps. */
  readonly log = new Hook<[level: LogLevel, line: Bytes]>();

  private nextClientId = 1;
  private readonly services = new Map<ServiceClass<unknown>, unknown>();
  private readonly deferred = new Denque<() => void>();
  private isBusy = false;
  private isRunningDeferred = false;

  constructor(catalogue: Catalogue, options: ServerOptions) {
    this.catalogue = catalogue;
    this.commands = catalogue.commands;
    this.options = options;
    this.config = new Config(options.config, catalogue.parameters, catalogue.settings);
    this.settings = this.config.settings;
    this.keyspace = new Keyspace(this.settings, options.seed, catalogue.types, catalogue.release.dialect);
    this.timers = new Timers(options.clock, options.now, () => this.catchUp());
    this.startedAt = this.timers.now();
    this.keyspace.now = this.startedAt;
    this.background = new Background(this);
    if (this.settings.maxmemory > 0) this.use(MemoryLimit).apply();
    this.config.changed.add((name) => name.startsWith('maxmemory') && this.use(MemoryLimit).apply(name));
    if (this.settings.requirepass !== '') this.use(Users).followRequirepass();
    this.config.changed.add((name) => name === 'requirepass' && this.use(Users).followRequirepass());
    if (this.settings['min-replicas-to-write'] > 0) this.use(WriteBan).update();
    this.config.changed.add((name) => /^(?:min-replicas|save|stop-writes)/.test(name) && this.use(WriteBan).update());
  }

  /** This engine's instance of a feature, made at first use, so that an engine pays only for what it uses. */
  use<S>(service: ServiceClass<S>): S {
    return this.used(service) ?? this.start(service);
  }

  private start<S>(service: ServiceClass<S>): S {
    const instance = new service(this);
    this.services.set(service, instance);
    return instance;
  }

  /** The feature, if anything has used it yet. */
  used<S>(service: ServiceClass<S>): S | undefined {
    return this.services.get(service) as S | undefined;
  }

  /** Drops a feature's records. Only for one that has attached itself to nothing. */
  forget(service: ServiceClass<unknown>): void {
    this.services.delete(service);
  }

  connect(output: ClientOutput, peer?: Peer): Client {
    if (this.isClosed) throw new Error('The engine is closed');
    if (!this.isBusy) this.keyspace.now = this.timers.now();
    const id = this.nextClientId++;
    const client = new Client(this, id, output, peer ?? { address: `in-process:${id}`, localAddress: 'in-process:0' });
    this.clients.set(id, client);
    this.stats.connectionsReceived++;
    this.clientConnected.emit(client);
    return client;
  }

  /** Drops a client, whichever side ended it. Safe to repeat. */
  disconnect(client: Client): void {
    if (client.isClosed) return;
    client.isClosed = true;
    this.clients.delete(client.id);
    this.clientReset.emit(client);
    client.output.close();
  }

  /** Between commands, or inside `atomically`. A stopped server drops its clients and refuses new ones, and keeps its data. */
  setStopped(isStopped: boolean): void {
    if (this.isStopped === isStopped) return;
    this.isStopped = isStopped;
    const dropClients = (): void => this.clients.forEach((client) => void this.disconnect(client));
    if (this.isBusy) {
      if (isStopped) dropClients();
      this.defer(() => this.stoppedChanged.emit());
    } else {
      if (isStopped) this.atomically(dropClients);
      this.stoppedChanged.emit();
    }
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const client of this.clients.values()) this.disconnect(client);
    this.closing.emit();
    this.timers.cancelAll();
  }

  /** Runs `task` once no command is running, so that it may send commands of its own. */
  defer(task: () => void): void {
    this.deferred.push(task);
    if (!this.isBusy) this.runDeferred();
  }

  /** Keeps deferred tasks waiting until the returned function is called. */
  holdDeferred(): () => void {
    if (this.isRunningDeferred) return () => {};
    this.isRunningDeferred = true;
    return () => {
      this.isRunningDeferred = false;
      if (!this.isBusy) this.runDeferred();
    };
  }

  /** How many tasks wait for the present command to end. Most are messages for clients in this process. */
  get deferredCount(): number {
    return this.deferred.length;
  }

  /** Fixes the instant that the coming work will see, and first runs whatever fell due before it. */
  enter(wasAdvanced = false): void {
    if (this.isBusy) throw new Error('The engine was called from inside one of its own commands');
    const now = this.timers.now();
    this.keyspace.now = now;
    this.isBusy = true;
    if (now >= this.timers.nextDue) this.runDueTimers(now, wasAdvanced);
  }

  private runDueTimers(now: number, wasAdvanced: boolean): void {
    try {
      this.timers.runDue(now, wasAdvanced);
      this.afterwards.run();
    } catch (error) {
      this.isBusy = false;
      throw error;
    }
  }

  /** Ends what `enter` began: serves blocked clients, then lets waiting callers go on. */
  leave(): void {
    this.currentClient = undefined;
    this.keyspace.recordsAccess = true;
    try {
      this.afterwards.run();
    } finally {
      this.isBusy = false;
    }
    if (!this.deferred.isEmpty()) this.runDeferred();
  }

  /** Runs `work` on the keyspace as one atomic step, like a command that no client sent. */
  atomically<R>(work: () => R): R {
    this.enter();
    try {
      return work();
    } finally {
      this.background.wake();
      this.leave();
    }
  }

  advanceClock(ms: number): void {
    this.timers.move(ms);
    this.catchUp(true);
  }

  private catchUp(wasAdvanced = false): void {
    this.enter(wasAdvanced);
    // A host timeout can fire a little early; this arms it again.
    this.timers.runDue(this.keyspace.now, wasAdvanced);
    this.leave();
  }

  private runDeferred(): void {
    if (this.isRunningDeferred) return;
    this.isRunningDeferred = true;
    try {
      for (let task = this.deferred.shift(); task; task = this.deferred.shift()) task();
    } finally {
      this.isRunningDeferred = false;
    }
  }
}
