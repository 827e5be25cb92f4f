import { Cluster } from '../../api/cluster.js';
import { createEngine, type Engine, type EngineOptions } from '../../api/engine.js';
import { createCluster, createReplicaSet } from '../../api/groups.js';
import { ReplicaSet } from '../../api/replica-set.js';
import { checkNotHalted } from '../../api/restart.js';
import { checkOptions } from '../../base/inputs.js';
import { moduleOptionsOf } from '../../bundled/choice.js';
import { memberOf } from '../../cluster/member.js';
import { reloadReplicas } from '../../cluster/roles.js';
import type { Server } from '../../server/server.js';
import { LastSave } from '../../server/storage/last-save.js';
import type { Background } from '../../server/time/background.js';
import { checkType } from '../support.js';
import { checkOpen, mastersOf, serversOf, startHalted, type Target } from '../target.js';
import { checkTypesKnown, restoreData, type SavedData, saveData } from './data.js';
import { checkLayoutFits, restoreLayout, type SavedLayout, saveLayout } from './layout.js';
import { restoreScripts, type SavedScripts, saveScripts } from './scripts.js';
import { applySetUp, type SavedSetUp, saveSetUp } from './set-up.js';
import { restoreSlots, type SavedSlots, saveSlots } from './slots.js';

export interface RestoreOptions {
  /**
   * True by default: the engine's clock is set to the snapshot's time, so every TTL is what it was then.
   * With false the clock is left alone, and keys die at the same Unix time as they would have.
   */
  rewindClock?: boolean;
}

type Kind = 'engine' | 'cluster' | 'replica-set';

interface SavedServer {
  readonly data: SavedData;
  readonly scripts: SavedScripts;
  readonly setUp: SavedSetUp;
  readonly ticks: Background['plan'];
  readonly nextDatabaseToSweep: number;
  /** The RDB file in memory, which a restart would load. */
  readonly lastSave: Uint8Array | undefined;
}

/** The data and scripts of an engine, a cluster or a replica set at one instant. It can be restored any number of times. */
export class Snapshot<K extends Kind = 'engine'> {
  /** The clock when it was taken, in Unix ms. */
  readonly time: number;
  /** What it was taken of. */
  readonly kind: K;
  /** @internal */
  readonly servers: readonly SavedServer[];
  /** @internal For each server in cluster mode. */
  readonly slots: readonly SavedSlots[];
  /** @internal */
  readonly options: EngineOptions;
  /** @internal For a replica set, whose only saved server is its master. */
  readonly layout: SavedLayout | undefined;

  /** @internal */
  constructor(target: Target) {
    const servers = wholeOf(target);
    checkNotHalted(mastersOf(target));
    const { clock, scriptLimits, disabledCommands } = servers[0].options;
    this.time = target.clock.now();
    this.layout = target instanceof ReplicaSet ? saveLayout(target) : undefined;
    this.kind = (target instanceof Cluster ? 'cluster' : this.layout ? 'replica-set' : 'engine') as K;
    this.servers = servers.map((server) => ({
      data: saveData(server.keyspace),
      scripts: saveScripts(server),
      setUp: saveSetUp(server),
      ticks: server.background.plan,
      nextDatabaseToSweep: server.background.activeExpiry.nextDatabase,
      lastSave: server.used(LastSave)?.memory.contents,
    }));
    this.slots = servers.flatMap((server) => memberOf(server) ?? []).map(saveSlots);
    this.options = {
      profile: target.profile,
      disabledCommands,
      seed: target.seed,
      scriptLimits,
      clock,
      ...moduleOptionsOf(servers[0].catalogue),
    };
  }
}

/** Saves the master's data, which node that is, the lags, and what is stopped or cut. */
export function snapshot(set: ReplicaSet): Snapshot<'replica-set'>;
/** Saves every node, which slots each has or is moving, whom it follows, and which are stopped. */
export function snapshot(cluster: Cluster): Snapshot<'cluster'>;
/** Saves every database with its TTLs and the exact state of its tables, and the scripts. Nothing is disturbed. */
export function snapshot(engine: Engine): Snapshot<'engine'>;
export function snapshot(target: Target): Snapshot<Kind> {
  return new Snapshot(target);
}

/** Gives every node the snapshot's data, with no write on its way. An engine's snapshot leaves the set whole. */
export function restore(set: ReplicaSet, saved: Snapshot<'replica-set' | 'engine'>, options?: RestoreOptions): void;
/** Puts a snapshot of any cluster with as many nodes in place of the data, functions and slots. */
export function restore(cluster: Cluster, saved: Snapshot<'cluster'>, options?: RestoreOptions): void;
/** Puts a snapshot, of this engine or another, in place of the data and functions. Clients and their scripts stay. */
export function restore(engine: Engine, saved: Snapshot<'engine'>, options?: RestoreOptions): void;
export function restore(target: Target, saved: Snapshot<Kind>, options?: RestoreOptions): void {
  putBack(target, saved, options);
}

function putBack(target: Target, saved: Snapshot<Kind>, options: RestoreOptions = {}): void {
  const servers = wholeOf(target);
  checkFits(servers, saved);
  if (target instanceof ReplicaSet) checkLayoutFits(target, saved.layout);
  checkOptions(options, ['rewindClock']);
  checkType('rewindClock', options.rewindClock, 'boolean');
  const rewinds = options.rewindClock ?? true;

  startHalted(target);
  if (rewinds) target.clock.advance(saved.time - target.clock.now());
  restoreSlots(memberOf(servers[0])?.topology.members ?? [], saved.slots);
  if (target instanceof ReplicaSet) {
    restoreLayout(target, saved.layout, () => restoreServer(target.group.master, saved.servers[0]));
    return;
  }
  for (const [i, server] of servers.entries()) {
    server.atomically(() => restoreServer(server, saved.servers[i]));
    if (rewinds) server.background.plan = saved.servers[i].ticks;
  }
  if (target instanceof Cluster) reloadReplicas(target.nodes[0].member);
}

function restoreServer(server: Server, { scripts, data, nextDatabaseToSweep, lastSave }: SavedServer): void {
  restoreScripts(server, scripts);
  restoreData(server.keyspace, data);
  server.background.activeExpiry.nextDatabase = nextDatabaseToSweep;
  server.use(LastSave).memory.contents = lastSave;
}

function createLike({ kind, options, servers, layout }: Snapshot<Kind>): Target {
  const { config } = servers[0].setUp;
  if (layout) return createReplicaSet({ ...options, ...layout.shape, config });
  return kind === 'cluster'
    ? createCluster({ ...options, masters: servers.length })
    : createEngine({ ...options, config });
}

/** A new engine or cluster like this one, with the methods of its modules. */
export function fork<Source extends Target>(source: Source, options?: RestoreOptions): Source;
/** A new replica set like the one that the snapshot was taken of. */
export function fork(source: Snapshot<'replica-set'>, options?: RestoreOptions): ReplicaSet;
/** A new cluster like this one, or like its snapshot. */
export function fork(source: Cluster | Snapshot<'cluster'>, options?: RestoreOptions): Cluster;
/** A new engine with the profile, seed, modules, config, users, data and scripts of an engine or its snapshot. */
export function fork(source: Engine | Snapshot<'engine'>, options?: RestoreOptions): Engine;
export function fork(source: Target | Snapshot<Kind>, options?: RestoreOptions): Target {
  const saved = source instanceof Snapshot ? source : new Snapshot<Kind>(source);
  const target = createLike(saved);
  for (const [i, server] of serversOf(target).entries())
    applySetUp(server, (saved.servers[i] ?? saved.servers[0]).setUp);
  putBack(target, saved, options);
  return target;
}

/** Nodes share a clock and trade slots, so one cannot go back in time without the others. */
function wholeOf(target: Target): Server[] {
  const servers = target instanceof ReplicaSet ? mastersOf(target) : serversOf(target);
  if (servers.length === (memberOf(servers[0])?.topology.members.length ?? 1)) return servers;
  throw new TypeError("Pass the whole cluster, not one node's engine");
}

function checkFits(servers: readonly Server[], saved: Snapshot<Kind>): void {
  if (!(saved instanceof Snapshot)) throw new TypeError('Expected a snapshot from snapshot(engine)');
  checkOpen(servers);
  const { settings, catalogue } = servers[0];
  if (saved.options.profile !== catalogue.release.profile) {
    throw new TypeError(
      `The snapshot's profile is ${saved.options.profile}, and the engine's ${catalogue.release.profile}`,
    );
  }
  if (saved.slots.length > 0 !== settings['cluster-enabled']) {
    throw new TypeError('Either both the snapshot and the engine must be in cluster mode, or neither');
  }
  if (saved.servers.length !== servers.length) {
    throw new RangeError(`The snapshot has ${saved.servers.length} nodes, and the cluster ${servers.length}`);
  }
  for (const { data } of saved.servers) checkTypesKnown(servers[0].keyspace, data);
  const databases = saved.servers[0].data.databases.length;
  if (databases !== settings.databases) {
    throw new RangeError(`The snapshot has ${databases} databases, and the engine ${settings.databases}`);
  }
}
