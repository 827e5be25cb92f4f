import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { type Engine, serverOf } from '../api/engine.js';
import { checkOptions } from '../api/inputs.js';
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

/** Node's default of 511 makes a burst of new connections wait a second or more for the kernel to retry. */
const BACKLOG = 4096;

/** Serves `engine` to any Redis client, until the listener or the engine is closed. */
export async function listen(engine: Engine, options: ListenOptions = {}): Promise<Listener> {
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
  acceptor.listen(path === undefined ? { port, host, backlog: BACKLOG } : { path, backlog: BACKLOG });
  await once(acceptor, 'listening');
  if (server.isClosed) {
    acceptor.close();
    throw new Error('The engine is closed');
  }
  acceptor.on('error', onError);

  const stopTicking = server.background.keepPunctual();
  const stopWatching = server.closing.add(close);
  const closed = new Promise<void>((resolve) => acceptor.once('close', resolve));

  function close(): Promise<void> {
    if (!acceptor.listening) return closed;
    acceptor.close();
    stopTicking();
    stopWatching();
    for (const [socket, endSession] of connections) {
      endSession();
      socket.destroy();
    }
    return closed;
  }

  const bound = path === undefined ? (acceptor.address() as AddressInfo) : { address: path, port: 0 };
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
