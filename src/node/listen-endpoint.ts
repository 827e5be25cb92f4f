import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { type Server as Acceptor, type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { dirname, resolve } from 'node:path';
import { createServer as createTlsServer, type TLSSocket, type TlsOptions } from 'node:tls';
import type { Session } from '../server/clients/session.js';
import type { Server } from '../server/server.js';
import type { Listener } from './listen.js';
import { greetSecureClient, hasBadCertificate } from './listen-tls.js';
import { withSharedBuffer } from './socket-reading.js';
import { hostAndPort, serveSocket } from './socket-session.js';
import { holdAddress } from './switch/claims.js';

/** A Unix socket, or one port of one address. */
export interface Endpoint {
  readonly path?: string;
  readonly host?: string;
  readonly port?: number;
  readonly ipv6Only?: boolean;
  readonly tls?: TlsOptions;
}

/** Redis's and Node's default of 511 makes a burst of new connections wait a second or more for the kernel to retry. */
const BACKLOG = 4096;
/** Node cuts a longer path short, and listens there. */
const LONGEST_SOCKET_PATH = process.platform === 'linux' ? 107 : 103;

/** Windows' named pipes and Linux's abstract sockets are not files. */
function isFile(path: string): boolean {
  return process.platform !== 'win32' && !path.startsWith('\0');
}

/** Removes the socket of a server that was killed. Anything else at that path is somebody's, and stays. */
async function makeRoomFor(path: string): Promise<void> {
  if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH) {
    throw new RangeError(`A Unix socket's path can have at most ${LONGEST_SOCKET_PATH} bytes: ${path}`);
  }
  const found = lstatSync(path, { throwIfNoEntry: false });
  // Node would report this as a lack of permission.
  if (!existsSync(dirname(path))) throw new Error(`Cannot listen on ${path}: its folder does not exist`);
  if (found === undefined) return;
  if (!found.isSocket()) throw new Error(`Cannot listen on ${path}: it exists, and is not a socket`);
  const probe = connect({ path });
  try {
    await once(probe, 'connect');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED') rmSync(path, { force: true });
  }
  probe.destroy();
}

function createAcceptor(tls: TlsOptions | undefined, serve: (socket: Socket) => Session): Acceptor {
  if (tls === undefined) {
    return createServer({ noDelay: true, allowHalfOpen: true, pauseOnConnect: true }, (accepted) => {
      const session = serve(withSharedBuffer(accepted, (chunk, length) => session.receive(chunk, length)));
    });
  }
  const acceptor = createTlsServer({ noDelay: true, ...tls }, (socket: TLSSocket) => {
    if (hasBadCertificate(socket)) return void socket.destroy();
    // Only now, so that a peer that leaves before the handshake is let go at once.
    socket.allowHalfOpen = true;
    const { client } = serve(socket);
    if (client?.isClosed === false) greetSecureClient(client, socket);
  });
  return acceptor.on('tlsClientError', (_, socket) => socket.destroy());
}

export async function openEndpoint(
  server: Server,
  { tls, ...address }: Endpoint,
  onError: (error: unknown) => void,
): Promise<Listener> {
  const { config } = server;
  const { path } = address;
  /** With TLS a connection has two: the one that was accepted, and after the handshake the one with a session. */
  const sockets = new Map<Socket, Session | undefined>();
  const keep = (socket: Socket, session?: Session): void => {
    sockets.set(socket, session);
    socket.on('close', () => sockets.delete(socket));
  };
  const acceptor = createAcceptor(tls, (socket) => {
    const idleSeconds = Number(config.get('tcp-keepalive'));
    if (path === undefined && idleSeconds > 0) socket.setKeepAlive(true, idleSeconds * 1000);
    const session = serveSocket(server, socket, path, onError);
    keep(socket, session);
    return session;
  });
  if (tls) acceptor.on('connection', keep);
  const backlog = Number(config.given.get('tcp-backlog') ?? BACKLOG);
  const bind = (where: Endpoint): Promise<unknown> => once(acceptor.listen({ ...where, backlog }), 'listening');

  if (path !== undefined && isFile(path)) await makeRoomFor(path);
  await bind(address);
  try {
    if (server.isClosed) throw new Error('The engine is closed');
    const mode = Number.parseInt(config.get('unixsocketperm')!, 8);
    if (path !== undefined && mode !== 0) chmodSync(path, mode);
  } catch (error) {
    acceptor.close();
    throw error;
  }
  acceptor.on('error', onError);

  const bound = path === undefined ? (acceptor.address() as AddressInfo) : { address: path, port: 0 };
  const releases = [server.background.keepPunctual(), server.closing.add(close), server.stoppedChanged.add(adjust)];
  releases.push(holdAddress({ host: bound.address, port: bound.port, path }, 'listener'));
  let isClosed = false;
  let isBinding = false;
  let drained: Promise<unknown> = Promise.resolve();

  /** The port is open unless the listener is closed, or its server is stopped. */
  function adjust(): void {
    const isWanted = !isClosed && !server.isStopped;
    if (isBinding || isWanted === acceptor.listening) return;
    if (isWanted) {
      isBinding = true;
      bind(path === undefined ? { ...address, host: bound.address, port: bound.port } : address).then(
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
      for (const [socket, session] of sockets) {
        session?.end();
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
  const url =
    path === undefined
      ? `${tls ? 'rediss' : 'redis'}://${hostAndPort(bound.address, bound.port)}`
      : `unix://${isFile(path) ? resolve(path) : path}`;
  return { host: bound.address, port: bound.port, url, urls: [url], close, [Symbol.asyncDispose]: close };
}
