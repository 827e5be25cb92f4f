import { bytesToText } from '../base/bytes.js';
import { BUNDLED_NAMES } from '../bundled/names.js';
import { identifier } from '../commands/admin/info/fields.js';
import { useReplication } from '../commands/replication/service.js';
import { sentinelTable } from '../commands/sentinel/index.js';
import type { ProfileName } from '../profiles/names.js';
import { ReplicaGroup } from '../replication/group.js';
import { Watch } from '../sentinel/watch.js';
import type { Server } from '../server/server.js';
import { advanceTogether } from '../server/time/together.js';
import { type Clock, Engine, type EngineOptions, ONE_COPY } from './engine.js';
import { checkWhole, type ReplicaSetOptions, readSetOptions, type Shape } from './replica-set-options.js';
import { startServer } from './restart.js';

const FIRST_SENTINEL_PORT = 26_379;
/** The latest time that a `Date` can hold. */
const LATEST_TIME = 8.64e15;
const PORT_COUNT = 0xffff;
/** What a Sentinel shares with the nodes: where it may be reached from, and how. */
const SENTINELS_PARAMETERS = /^(?:bind|protected-mode|loglevel|tls-(?!port))/;

function checkFitForSet({ settings, keyspace, config }: Server): void {
  if (settings['cluster-enabled']) throw new RangeError("A replica set cannot be given 'cluster-enabled'");
  if (keyspace.isReplica) throw new RangeError("A replica set cannot be given 'replicaof'");
  if (config.get('replica-announce-port') !== '0') {
    throw new RangeError("Nodes cannot share a 'replica-announce-port'; set it on each with CONFIG SET");
  }
}

/** A master, its replicas and perhaps Sentinels, in this process and on one clock. */
export class ReplicaSet<Node extends Engine = Engine> {
  /** Give this to `createReplicaSet` to repeat a run. */
  readonly seed: number;
  readonly profile: ProfileName;
  readonly clock: Clock;
  /** The name that clients give the Sentinels. */
  readonly name: string;
  /** The master and the replicas, in an order that never changes. The first starts as the master. */
  readonly nodes: readonly Node[];
  /** Engines that have a Sentinel's commands, and no data. */
  readonly sentinels: readonly Engine[];
  /** @internal */
  readonly group: ReplicaGroup;
  /** @internal */
  readonly shape: Shape;

  /** @internal `first` is an engine to build the set around. `options` must then be those that it was made with. */
  constructor(options: ReplicaSetOptions, first?: Engine) {
    const [shape, shared] = readSetOptions(options);
    first ??= new Engine(shared);
    checkFitForSet(first.server);
    this.shape = shape;
    this.name = shape.name;
    this.seed = first.seed;
    this.profile = first.profile;
    this.clock = first.clock;

    const firstPort = Number(first.server.config.get('port')) || 6379;
    first.server.config.configure('port', firstPort);
    const replicas = Array.from({ length: shape.replicas }, (_, i) =>
      this.beside(first, shared, 1 + i, ((firstPort + i) % PORT_COUNT) + 1),
    );
    this.nodes = [first, ...replicas] as Node[];
    this.sentinels = Array.from({ length: shape.sentinels }, (_, i) => this.createSentinel(shared, i));
    this.group = new ReplicaGroup(this.nodes.map(({ server }) => useReplication(server)));
    for (const { clock } of [...this.nodes, ...this.sentinels]) clock.advance = (ms) => this.advance(ms);
    this.setLag(shape.lag);
    if (shape.sentinels > 0) this.startWatching();
  }

  /** The present master. It stays that while it is stopped, until there is a failover. */
  get master(): Node {
    return this.nodes.find(({ server }) => server === this.group.master)!;
  }

  /** The other nodes. An old master that has not heard of the failover is among them, and still takes writes. */
  get replicas(): Node[] {
    return this.nodes.filter(({ server }) => server !== this.group.master);
  }

  /** For a client's `sentinels` or `sentinelRootNodes`. */
  get sentinelAddresses(): { host: string; port: number }[] {
    return this.sentinels.map((sentinel) => this.addressOf(sentinel));
  }

  /** Where a node or a Sentinel says it is. Clients can dial that after `listen(set)` or `shareReplicaSet(set)`. */
  addressOf(engine: Engine): { host: string; port: number } {
    return this.group.addressOf(this.serverOf(engine));
  }

  /** How many ms writes take from now on to reach one node while it is a replica, or else every node. */
  setLag(ms: number, node?: Engine): void {
    checkWhole('lag', ms, 0);
    for (const each of node ? [node] : this.nodes) this.group.neighbours.lags.set(this.serverOf(each), ms);
  }

  /** Cuts the link between two servers, or else between one and all the others. Neither end is told, and clients can still reach both. */
  cut(one: Engine, other?: Engine): void {
    this.group.neighbours.setCut([this.serverOf(one)], this.oneOrAll(other), true);
  }

  /** Undoes `cut`, for one link, one server or all. What waited to cross then arrives. */
  heal(one?: Engine, other?: Engine): void {
    this.group.neighbours.setCut(this.oneOrAll(one), this.oneOrAll(other), false);
  }

  /** Takes a node or a Sentinel down. It drops its clients and refuses new ones, and writes on their way from it are lost. */
  stop(engine: Engine): void {
    this.serverOf(engine).setStopped(true);
  }

  /** Brings it back, with the data that it had. After `engine.stop()`, that is what its persistence kept. */
  start(engine: Engine): void {
    startServer(this.serverOf(engine));
  }

  /** Promotes a replica now, and returns it: by default the one that Sentinel would. Writes on their way to it are lost. */
  failover(replica?: Engine): Node {
    const { group } = this;
    const running = group.replicas.filter((server) => group.neighbours.isUp(server));
    const next = replica === undefined ? group.bestOf(running) : this.serverOf(replica);
    if (next === undefined)
      throw new Error('No replica can be promoted: none is running with a replica-priority above 0');
    if (!running.includes(next)) throw new Error('Only one of set.replicas that is running can be promoted');
    group.failOverTo(next);
    return this.master;
  }

  /** Closes every node and Sentinel. An idle set needs no closing. */
  close(): void {
    for (const engine of [...this.sentinels, ...this.replicas, this.master]) engine.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** Each has a seed of its own, as real servers do, so a scan's cursor means nothing to another node. */
  private beside(first: Engine, options: EngineOptions, place: number, port: number): Engine {
    const engine = new Engine({ ...options, seed: (first.seed + place) % 2 ** 32, now: first.clock.now() });
    engine.server.timers.setBy(first.server.timers);
    engine.server.config.configure('port', port);
    return engine;
  }

  private createSentinel({ clock, profile }: EngineOptions, index: number): Engine {
    const [first] = this.nodes;
    const shared = [...first.server.config.given].filter(([name]) => SENTINELS_PARAMETERS.test(name));
    const options = {
      clock,
      profile,
      disabledModules: BUNDLED_NAMES,
      config: Object.fromEntries(shared.map(([name, text]) => [name, bytesToText(text)])),
    };
    const engine = this.beside(first, options, this.nodes.length + index, FIRST_SENTINEL_PORT + index);
    engine.server.commands = sentinelTable(engine.server.commands);
    return engine;
  }

  private advance(ms: number): void {
    const now = this.clock.now();
    advanceTogether(this.group.neighbours.servers, checkWhole("advance's argument", ms, -now, LATEST_TIME - now));
  }

  private startWatching(): void {
    const { name, downAfter, quorum } = this.shape;
    const settings = { 'down-after-milliseconds': downAfter, quorum, 'failover-timeout': 180_000, 'parallel-syncs': 1 };
    const servers = this.sentinels.map(({ server }) => server);
    new Watch(this.group, servers, { name, settings, runIdOf: (server) => identifier(server, 'run') });
  }

  private serverOf(engine: Engine): Server {
    if (this.group.neighbours.servers.includes(engine?.server)) return engine.server;
    throw new TypeError('Expected one of set.nodes or set.sentinels');
  }

  private oneOrAll(engine: Engine | undefined): Server[] {
    return engine === undefined ? this.group.neighbours.servers : [this.serverOf(engine)];
  }
}

/** @internal */
export function checkReplicaSet(set: ReplicaSet): ReplicaSet {
  if (set instanceof ReplicaSet) return set;
  throw new TypeError(`Expected a replica set from createReplicaSet() of 'keyspace-engine'. ${ONE_COPY}`);
}
