import type { Socket } from 'node:net';
import type { Peer } from '../server/clients/client.js';
import { Session } from '../server/clients/session.js';
import type { Server } from '../server/server.js';
import { guardHeap } from './heap-guard.js';
import { describeHost } from './host.js';
import { readBytes } from './read-bytes.js';
import { SocketWriter } from './socket-writer.js';

const LOOPBACK = /^(?:(?:::ffff:)?127\.|::1$)/;

/** Serves one accepted socket until either side ends it. `path` is the Unix socket it came through, if any. */
export function serveSocket(
  server: Server,
  socket: Socket,
  path: string | undefined,
  report: (error: unknown) => void,
): Session {
  guardHeap(server);
  describeHost();
  const writer = new SocketWriter(socket);
  const session = new Session(server, {
    write: (bytes) => writer.write(bytes),
    close() {
      writer.flush();
      socket.destroySoon();
    },
    abort: () => socket.destroy(),
    unsentBytes: () => writer.unsentBytes,
    report,
    peer: peerOf(socket, path),
    isRemote: path === undefined && !LOOPBACK.test(socket.remoteAddress ?? ''),
    readBytes,
  });
  // A socket that is read into the shared buffer has no such events.
  socket.on('data', (chunk: Buffer) => session.receive(chunk));
  socket.on('drain', () => session.drained());
  socket.on('end', () => session.endInput());
  // A reset or a broken pipe is the client's way of leaving.
  socket.on('error', () => session.end());
  socket.on('close', () => session.end());
  return session;
}

function peerOf(socket: Socket, path: string | undefined): Peer {
  // Node has no public way to ask for it.
  const descriptor = (socket as { _handle?: { fd?: number } })._handle?.fd ?? -1;
  if (path !== undefined) return { address: `${path}:0`, localAddress: `${path}:0`, descriptor };
  return {
    descriptor,
    address: hostAndPort(socket.remoteAddress, socket.remotePort),
    localAddress: hostAndPort(socket.localAddress, socket.localPort),
  };
}

export function hostAndPort(host = '?', port = 0): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
