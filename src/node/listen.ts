import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { Cluster } from '../api/cluster.js';
import { type Engine, serverOf } from '../api/engine.js';
import { checkOptions } from '../api/inputs.js';
import { memberOf } from '../cluster/member.js';
import { hostAndPort, serveSocket } from './socket-session.js';

export interface ListenOptions {
  /** 0, the default, takes any free port. */
  port?: number;
  /** 127.0.0.1 by default, so that only this machine can connect. */
  host?: string;
  /** A Unix socket to listen on, in place of a host and port. */
  path?: string;
  /** Told of a bug in the engine, which has closed the connection that met it. `console.error` by default. */
  onError?: (error: unknown) => void;
}

/** An engine's open port or Unix socket. */
export interface Listener extends AsyncDisposable {
  /** The address bound, or the Unix socket's path. */
  readonly host: string;
  /** 0 for a Unix socket. */
  readonly port: number;
  /** Such as `redis://127.0.0.1:6379`, or `unix:///tmp/redis.sock`. */
  readonly url: string;
  /** Stops listening and drops this listener's connections. The engine and its data stay. */
  close(): Promise<void>;
}

/** A cluster's open ports. Its own address is the first node's. */
export interface ClusterListener extends Listener {
  /** In the order of `cluster.nodes`. */
  readonly nodes: readonly Listener[];
}

/** Node's default of 511 makes a burst of new connections wait a second or more for the kernel to retry. */
const BACKLOG = 4096;

/** Serves `engine` to any Redis client, until the listener or the engine is closed. */
export function listen(engine: Engine, options?: ListenOptions): Promise<Listener>;
/** Serves every node of `cluster`. `port` is the first node's, and the others take free ones. */
export function listen(cluster: Cluster, options?: Omit<ListenOptions, 'path'>): Promise<ClusterListener>;
export function listen(served: Engine | Cluster, options: ListenOptions = {}): Promise<Listener> {
  return served instanceof Cluster ? listenToCluster(served, options) : listenToEngine(served, options);
}

async function listenToCluster(cluster: Cluster, options: Omit<ListenOptions, 'path'>): Promise<ClusterListener> {
  checkOptions(options, ['port', 'host', 'onError']);
  const nodes: Listener[] = [];
  const close = async (): Promise<void> => void (await Promise.all(nodes.map((node) => node.close())));
  try {
    for (const { engine } of cluster.nodes) {
      nodes.push(await listenToEngine(engine, nodes.length === 0 ? options : { ...options, port: 0 }));
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { ...nodes[0], nodes, close, [Symbol.asyncDispose]: close };
}

async function listenToEngine(engine: Engine, options: ListenOptions): Promise<Listener> {
  const server = serverOf(engine);
  checkOptions(options, ['port', 'host', 'path', 'onError']);
  const { port = 0, host = '127.0.0.1', path, onError = console.error } = options;
  if (path !== undefined && (options.port !== undefined || options.host !== undefined)) {
    throw new TypeError('Give either a path, or a host and port');
  }
  // Node takes an empty host to mean every interface.
  if (!host) throw new TypeError('host must not be empty');

  const connections = new Map<Socket, () => void>();
  const acceptor = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    const session = serveSocket(server, socket, path, onError);
    connections.set(socket, () => session.end());
    socket.on('close', () => connections.delete(socket));
  });
  const bind = (port: number, host: string): Promise<unknown> =>
    once(acceptor.listen({ ...(path === undefined ? { port, host } : { path }), backlog: BACKLOG }), 'listening');
  await bind(port, host);
  if (server.isClosed) {
    acceptor.close();
    throw new Error('The engine is closed');
  }
  acceptor.on('error', onError);

  const bound = path === undefined ? (acceptor.address() as AddressInfo) : { address: path, port: 0 };
  const member = memberOf(server);
  const releases = [server.background.keepPunctual(), server.closing.add(close), member?.healthChanged.add(adjust)];
  let isClosed = false;
  let isBinding = false;
  let drained: Promise<unknown> = Promise.resolve();

  /** The port is open unless the listener is closed, or its cluster node is down. */
  function adjust(): void {
    const isWanted = !isClosed && !member?.isDown;
    if (isBinding || isWanted === acceptor.listening) return;
    if (isWanted) {
      isBinding = true;
      bind(bound.port, bound.address).then(
        () => {
          isBinding = false;
          adjust();
        },
        () => {
          isBinding = false;
        },
      );
    } else {
      drained = new Promise((resolve) => acceptor.close(resolve));
      for (const [socket, endSession] of connections) {
        endSession();
        socket.destroy();
      }
    }
  }

  async function close(): Promise<void> {
    isClosed = true;
    for (const release of releases) release?.();
    adjust();
    await drained;
  }

  adjust();
  if (path === undefined) {
    server.config.configure('bind', bound.address);
    server.config.configure('port', bound.port);
  } else {
    server.config.configure('unixsocket', path);
  }
  return {
    host: bound.address,
    port: bound.port,
    url: path === undefined ? `redis://${hostAndPort(bound.address, bound.port)}` : `unix://${path}`,
    close,
    [Symbol.asyncDispose]: close,
  };
}
