import { type Cluster, checkCluster, nodeAt } from '../api/cluster.js';
import { type Engine, serverOf } from '../api/engine.js';
import type { Server } from '../server/server.js';
import { inProcessSocketOptions, type SocketOptions } from './node-redis-socket.js';
import { sharedCluster, sharedEngine } from './shared-engines.js';

/** The options that say where a node-redis client connects. */
interface Options {
  engine?: Engine;
  url?: string;
  socket?: SocketOptions;
}

interface ClusterOptions {
  engine?: Cluster;
  rootNodes?: Options[];
  defaults?: Options;
}

/** What clients, pools and cluster clients have in common. */
interface Connectable<O = Options> {
  /** The instance behind proxies such as `withTypeMapping`'s. */
  _self: Connectable<O>;
  readonly isOpen: boolean;
  destroy(): void;
  on(event: 'end' | 'disconnect', listener: () => void): unknown;
  duplicate?(overrides?: O): Connectable<O>;
}

interface NodeRedis {
  createClient(options?: Options): Connectable;
  createClientPool(options?: Options, poolOptions?: unknown): Connectable;
  createCluster(options?: ClusterOptions): Connectable<ClusterOptions>;
}

/** node-redis would report a closed engine as an error and retry for ever, so its clients are ended with it. */
class OpenClients extends Set<Pick<Connectable, 'isOpen' | 'destroy'>> {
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

  function attachCluster(
    given: ClusterOptions,
    create: (options: ClusterOptions) => Connectable<ClusterOptions>,
  ): Connectable<ClusterOptions> {
    const { engine, rootNodes = [], defaults = {}, ...options } = given;
    const chosen = engine === undefined ? undefined : checkCluster(engine);
    const roots = (rootNodes.length > 0 ? rootNodes : [{}]).map(withoutUrl);
    const { socket: { path: _path, ...sharedSocket } = {}, ...shared } = withoutUrl(defaults);
    const findCluster = (): Cluster => chosen ?? sharedCluster(...roots.map(({ socket }) => socket ?? {}));
    const opened = new Set<Server>();
    const socketTo = (address: SocketOptions = {}): object =>
      inProcessSocketOptions({ ...sharedSocket, ...address }, () => {
        const { server } = nodeAt(findCluster(), address.port).engine;
        opened.add(server);
        server.use(OpenClients).add(client);
        return server;
      });
    const attached = {
      ...options,
      rootNodes: roots.map((root) => ({ ...root, socket: socketTo(root.socket) })),
      defaults: { ...shared, maintNotifications: 'disabled' },
      nodeAddressMap: (address: string) => socketTo({ port: Number(address.split(':').at(-1)) }),
    };
    const client = create(attached);
    client.on('disconnect', () => {
      for (const server of opened) server.use(OpenClients).delete(client);
    });
    Object.defineProperty(client._self, 'engine', { get: findCluster });

    const duplicate = client.duplicate!;
    client._self.duplicate = function (overrides) {
      const where = { engine, rootNodes, defaults };
      return attachCluster({ ...where, ...overrides }, (options) => duplicate.call(this, options));
    };
    return client;
  }

  return {
    createCluster: (options = {}) => attachCluster(options, real.createCluster),
    createClient: (options = {}) => attach(options, real.createClient),
    createClientPool: (options = {}, poolOptions) =>
      attach(options, (attached) => real.createClientPool(attached, poolOptions)),
  };
}
