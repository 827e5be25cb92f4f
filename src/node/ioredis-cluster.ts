import type { ClusterNode, Cluster as RealCluster, ClusterOptions as RealOptions } from 'ioredis';
import { checkCluster, type Cluster as EngineCluster } from '../api/cluster.js';
import { EngineConnector } from './ioredis-connector.js';
import { type Address, sharedCluster } from './shared-engines.js';

export interface ClusterOptions extends RealOptions {
  /** The cluster to talk to. By default, clients that have a startup node in common share one. */
  engine?: EngineCluster;
}

interface ClusterAccess extends Disposable {
  /** The cluster that this client talks to. */
  readonly engine: EngineCluster;
  duplicate(startupNodes?: ClusterNode[], override?: ClusterOptions): Cluster;
}

/** An ioredis cluster client whose connections go to a cluster in this process. */
export type Cluster = ClusterAccess & RealCluster;

export interface ClusterConstructor {
  new (startupNodes?: ClusterNode[], options?: ClusterOptions): Cluster;
  new (options: ClusterOptions): Cluster;
  readonly prototype: Cluster;
}

/** The members of ioredis's classes that the subclass touches, some of them private. */
interface NodeInternals {
  options: Address;
  connector: EngineConnector;
}

interface ClusterInternals {
  options: ClusterOptions & { findCluster(): EngineCluster };
  startupNodes: ClusterNode[];
  subscriber: object;
  connect(): Promise<void>;
  disconnect(): void;
  once(event: string, listener: () => void): void;
}

interface Ioredis {
  new (address: unknown, options: object): NodeInternals;
  Cluster: new (startupNodes: ClusterNode[], options: object) => ClusterInternals;
}

const NO_LOOKUPS = {
  dnsLookup: (host: string, done: (error: null, address: string) => void) => done(null, host),
  useSRVRecords: false,
  natMap: undefined,
};

/** Subclasses the Cluster of either major version of ioredis. */
export function adaptIoredisCluster(realClass: unknown): ClusterConstructor {
  const Real = realClass as Ioredis;
  const addressOf = (node: ClusterNode): Address =>
    typeof node === 'object' ? node : new Real(node, { lazyConnect: true }).options;

  class Cluster extends Real.Cluster {
    /** Declared only: ioredis's constructor connects before any field is set. */
    declare private stopWatching: (() => void) | undefined;

    constructor(first: ClusterNode[] | ClusterOptions = [], second: ClusterOptions = {}) {
      const [given, options] = Array.isArray(first) ? [first, second] : [[], first];
      const startupNodes = given.length > 0 ? given : [{}];
      const chosen = options.engine === undefined ? undefined : checkCluster(options.engine);
      const findCluster = (): EngineCluster => chosen ?? sharedCluster(...startupNodes.map(addressOf));
      const attachment = { Connector: EngineConnector, findCluster };
      const redisOptions = { ...options.redisOptions, ...attachment };
      super(startupNodes, { ...options, ...NO_LOOKUPS, redisOptions, findCluster });
      attachSubscribers(this.subscriber, attachment);
    }

    get engine(): EngineCluster {
      return this.options.findCluster();
    }

    /** A closed cluster never comes back, and retrying it would keep the process alive. */
    override async connect(): Promise<void> {
      const { server } = this.engine.nodes[0].engine;
      const connecting = super.connect();
      if (server.isClosed) {
        this.options.clusterRetryStrategy = null;
      } else {
        this.stopWatching?.();
        this.stopWatching = server.closing.add(() => this.disconnect());
      }
      return connecting;
    }

    duplicate(startupNodes: ClusterNode[] = [], override: ClusterOptions = {}): Cluster {
      const redisOptions = { ...this.options.redisOptions, ...override.redisOptions };
      const nodes = startupNodes.length > 0 ? startupNodes : this.startupNodes;
      return new Cluster(nodes, { ...this.options, ...override, redisOptions });
    }

    [Symbol.dispose](): void {
      this.disconnect();
    }
  }
  return Cluster as unknown as ClusterConstructor;
}

/** ioredis makes its subscriber from a few of a node's options, without `Connector`. It is lazy, so there is time. */
function attachSubscribers(holder: object, attachment: object): void {
  let subscriber: NodeInternals | null = null;
  Object.defineProperty(holder, 'subscriber', {
    get: () => subscriber,
    set(redis: NodeInternals | null) {
      subscriber = redis;
      if (redis) redis.connector = new EngineConnector(Object.assign(redis.options, attachment));
    },
  });
}
