import type { RedisOptions as RealOptions, Redis as RealRedis } from 'ioredis';
import type { Engine } from '../api/engine.js';
import type { ClusterConstructor } from './ioredis-cluster.js';
import { EngineConnector } from './ioredis-connector.js';
import { type SeedData, seedData } from './ioredis-data.js';

export interface RedisOptions extends RealOptions {
  /** The engine to talk to. By default, clients with the same host and port share one. */
  engine?: Engine;
  /** Keys to write before the first command, under `keyPrefix` and in database `db`. */
  data?: SeedData;
}

interface EngineAccess extends Disposable {
  /** The engine that this client talks to. */
  readonly engine: Engine;
  duplicate(override?: RedisOptions): Redis;
}

/** An ioredis client whose connections go to an engine in this process. */
export type Redis = EngineAccess & RealRedis;

type ConstructorArguments =
  | [options?: RedisOptions]
  | [portOrUrl: number | string | undefined, options?: RedisOptions]
  | [port: number | undefined, host: string | undefined, options?: RedisOptions];

export interface RedisConstructor extends Pick<typeof RealRedis, 'Command'> {
  readonly Cluster: ClusterConstructor;
  new (...parameters: ConstructorArguments): Redis;
  readonly prototype: Redis;
  createClient(...parameters: ConstructorArguments): Redis;
}

/** The members of ioredis's class that the subclass touches, some of them private. */
interface RedisInternals {
  options: RedisOptions;
  connector: EngineConnector;
  status: string;
  emit(event: string, argument: unknown): void;
  disconnect(): void;
}

/** Subclasses either major version of ioredis. Everything but the connection stays the client's own. */
export function adaptIoredis(realClass: unknown): RedisConstructor {
  class Redis extends (realClass as new (...parameters: unknown[]) => RedisInternals) {
    static createClient(...parameters: unknown[]): Redis {
      return new Redis(...parameters);
    }

    constructor(...parameters: unknown[]) {
      const given = parameters.filter((parameter) => parameter !== undefined && parameter !== null);
      const { data, ...options }: RedisOptions = given.find((parameter) => typeof parameter === 'object') ?? {};
      // Maintenance notifications would have version 6 look its host up.
      const attached = { ...options, Connector: EngineConnector, maintNotifications: 'disabled' };
      if (!given.some((parameter) => typeof parameter === 'object')) given.push(attached);
      super(...given.map((parameter) => (typeof parameter === 'object' ? attached : parameter)));
      try {
        if (data !== undefined) seedData(this.engine, data, this.options);
      } catch (error) {
        this.disconnect();
        throw error;
      }
    }

    get engine(): Engine {
      return this.connector.engine;
    }

    duplicate(override?: RedisOptions): Redis {
      return new Redis({ ...this.options, ...override });
    }

    /** ioredis emits these events from `process.nextTick`, which Jest's fake timers stop. */
    setStatus(status: string, argument: unknown): void {
      if (status === 'connecting') this.connector.isRetrying = this.status === 'reconnecting';
      this.status = status;
      Promise.resolve().then(() => this.emit(status, argument));
    }

    [Symbol.dispose](): void {
      this.disconnect();
    }
  }
  return Redis as unknown as RedisConstructor;
}
