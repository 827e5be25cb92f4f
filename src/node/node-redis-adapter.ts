import type { Socket } from 'node:net';
import { type Engine, serverOf } from '../api/engine.js';
import type { Server } from '../server/server.js';
import { warnIfImmediatesAreFaked } from './fake-timers.js';
import { connectStream } from './in-process-stream.js';
import { type Address, sharedEngine } from './shared-engines.js';

/** The options that say where a node-redis client connects. */
interface Options {
  engine?: Engine;
  url?: string;
  socket?: Address & { tls?: boolean; socketTimeout?: number };
}

/** What clients and pools have in common. */
interface Connectable {
  /** The instance behind proxies such as `withTypeMapping`'s. */
  _self: Connectable;
  readonly isOpen: boolean;
  destroy(): void;
  on(event: 'end', listener: () => void): unknown;
  duplicate?(overrides?: Options): Connectable;
}

interface NodeRedis {
  createClient(options?: Options): Connectable;
  createClientPool(options?: Options, poolOptions?: unknown): Connectable;
}

/** node-redis would report a closed engine as an error and retry for ever, so its clients are ended with it. */
class OpenClients extends Set<Connectable> {
  constructor(server: Server) {
    super();
    server.closing.add(() => {
      for (const client of this) if (client.isOpen) client.destroy();
    });
  }
}

/** Wraps either major version of node-redis. Everything but the connection stays the client's own. */
export function adaptNodeRedis(realModule: unknown): NodeRedis {
  const real = realModule as NodeRedis;
  let clientClass: { parseURL(url: string): Options } | undefined;

  /** A URL left in the options would put its host back. */
  function withoutUrl({ url, ...options }: Options): Options {
    if (!url) return options;
    clientClass ??= real.createClient().constructor as unknown as typeof clientClass;
    const parsed = clientClass!.parseURL(url);
    return { ...options, ...parsed, socket: { ...options.socket, ...parsed.socket } };
  }

  function attach(given: Options, create: (options: Options) => Connectable): Connectable {
    const { engine: chosen, socket = {}, ...options } = withoutUrl(given);
    const findEngine = (): Engine => chosen ?? sharedEngine(socket);
    let engine = findEngine();
    serverOf(engine);
    const open = (): Server => {
      engine = findEngine();
      const server = serverOf(engine);
      if (!server.isClosed) server.use(OpenClients).add(client);
      else if (client.isOpen) client.destroy();
      return server;
    };
    // Maintenance notifications would have version 6 look its host up.
    const attached = { ...options, socket: inProcessSocketOptions(socket, open), maintNotifications: 'disabled' };
    const client = create(attached);
    client.on('end', () => serverOf(engine).use(OpenClients).delete(client));
    Object.defineProperty(client._self, 'engine', { get: () => engine });

    const duplicate = client.duplicate;
    if (duplicate) {
      client._self.duplicate = function (overrides) {
        return attach({ engine: chosen, socket, ...overrides }, (options) => duplicate.call(this, options));
      };
    }
    return client;
  }

  return {
    createClient: (options = {}) => attach(options, real.createClient),
    createClientPool: (options = {}, poolOptions) =>
      attach(options, (attached) => real.createClientPool(attached, poolOptions)),
  };
}

/**
 * node-redis has no socket factory, but it hands these options to `net.createConnection`. A host name whose lookup
 * never answers stops that from dialling, and the stream's `construct` hook joins the idle socket to the engine.
 */
function inProcessSocketOptions(given: Options['socket'] & object, open: () => Server): object {
  const { path: _path, ...options } = given;
  return {
    ...options,
    tls: false,
    host: 'in-process.invalid',
    lookup() {},
    construct(this: Socket, done: (error?: Error) => void) {
      try {
        connectStream(this, open());
      } catch (error) {
        done(error as Error);
        return;
      }
      warnIfImmediatesAreFaked();
      const { socketTimeout } = options;
      if (socketTimeout) this.on('data', () => this.setTimeout(socketTimeout));
      Object.assign(this, { connecting: false });
      done();
      this.emit('connect');
    },
  };
}
