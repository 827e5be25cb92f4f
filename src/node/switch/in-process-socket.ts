import { isIPv4, isIPv6, type Socket } from 'node:net';
import { scheduler } from 'node:timers/promises';
import { failTheRun, testRun } from '../../api/test-run.js';
import type { Bytes } from '../../base/bytes.js';
import type { Caller, Line } from '../../server/network/link.js';
import { readBytes } from '../read-bytes.js';
import type { Address } from './addresses.js';

/** Makes the connection, or throws what the socket should report. */
export type Dial = (caller: Caller) => Line | Promise<Line>;

/** Microtasks alone would starve timers and I/O while a client polls in a loop, which a socket never does. */
const DELIVERIES_PER_TURN = 1000;
const LOOPBACK = '127.0.0.1';
/** The ports that an operating system gives to callers. */
const CALLERS_PORTS = { first: 49152, count: 16384 };

let connectionsMade = 0;

/**
 * Does for `socket` what its `connect` would, with an engine at the far end. As with TCP, it connects in a later turn
 * of the event loop. Commands then run as they are written, and replies arrive on promise microtasks, which no
 * fake-timer library replaces.
 */
export function connectInProcess(socket: Socket, address: Address, dial: Dial): void {
  const localPort = CALLERS_PORTS.first + (connectionsMade++ % CALLERS_PORTS.count);
  const inbox = new Inbox(socket);
  let line: Line | undefined;
  let isDestroyed = false;

  function onceConnected(send: (line: Line) => void): void {
    if (socket.connecting) socket.once('connect', () => send(line!));
    else send(line!);
  }

  function write(chunk: Buffer, done: () => void): void {
    onceConnected((line) => {
      noteActivity(socket);
      line.write(chunk);
      done();
    });
  }

  // Node lets a socket that has closed connect again.
  if (socket.destroyed) (socket as unknown as { _undestroy(): void })._undestroy();
  const destroy = socket._destroy;
  const giveBack = takeOver(socket, {
    ...(!address.path && endsOf(address, localPort)),
    pending: true,
    _read() {},
    // A copy, since the writer may reuse its buffer while the command is still on its way.
    _write: (chunk, encoding, done) => write(Buffer.from(chunk, encoding), done),
    _writev: (writes, done) =>
      write(Buffer.concat(writes.map(({ chunk, encoding }) => asBuffer(chunk, encoding))), done),
    _final: (done) =>
      onceConnected((line) => {
        line.end();
        done();
      }),
    _destroy(error, done) {
      isDestroyed = true;
      inbox.discard();
      line?.hangUp();
      giveBack();
      sayOnCloseWhetherItFailed(socket, Boolean(error));
      if (inbox.hasEnded) reportLateWrite(socket);
      destroy.call(socket, error, done);
    },
    ref: () => socket,
    unref: () => socket,
    resetAndDestroy: () => socket.destroy(),
  });
  Object.assign(socket, { connecting: true });

  const caller: Caller = {
    write: (bytes) => inbox.add(bytes),
    close: () => inbox.end(),
    // The client would hide an error on its socket by reconnecting.
    report: failTheRun,
    peer: address.path
      ? { address: `${address.path}:0`, localAddress: `${address.path}:0` }
      : { address: `${LOOPBACK}:${localPort}`, localAddress: `${LOOPBACK}:${address.port}` },
    readBytes,
  };

  async function open(): Promise<void> {
    const opening = dial(caller);
    line = opening instanceof Promise ? await opening : opening;
    if (isDestroyed) line.hangUp();
  }

  Promise.allSettled([open(), scheduler.yield()]).then(([outcome]) => {
    if (isDestroyed) return;
    if (outcome.status === 'rejected') socket.destroy(outcome.reason);
    else announce(socket, inbox);
  });
}

function announce(socket: Socket, inbox: Inbox): void {
  Object.assign(socket, { connecting: false, pending: false });
  noteActivity(socket);
  inbox.open();
  socket.emit('connect');
  socket.emit('ready');
  if ('encrypted' in socket) socket.emit('secureConnect');
}

/** Node leaves this argument out for a socket that has no handle, and node-redis would report the failure twice. */
function sayOnCloseWhetherItFailed(socket: Socket, hadError: boolean): void {
  const emit: (event: string, ...parameters: unknown[]) => boolean = socket.emit;
  const giveBack = takeOver(socket, {
    emit(event: string, ...parameters: unknown[]) {
      if (event !== 'close') return emit.call(socket, event, ...parameters);
      giveBack();
      return socket.emit('close', hadError);
    },
  });
}

/**
 * node-redis 5 writes a turn after it takes a command, even if the socket has closed meanwhile, and then gives that
 * command the next connection's first reply. Over TCP the moment is rare, but here it is the line after `stop()`.
 */
function reportLateWrite(socket: Socket): void {
  const giveBack = takeOver(socket, {
    write(...parameters: unknown[]) {
      giveBack();
      if (socket.destroyed) {
        // Later, since the writer may be in the middle of its queue.
        Promise.resolve().then(
          () =>
            socket.listenerCount('error') > 0 &&
            socket.emit('error', Object.assign(new Error('write EPIPE'), { code: 'EPIPE' })),
        );
      }
      return Reflect.apply(socket.write, socket, parameters);
    },
  });
}

function endsOf({ host = LOOPBACK, port }: Address, localPort: number): Partial<Socket> {
  // Node's pattern for IPv6 takes milliseconds to compile, in every test file.
  const isV6 = host.includes(':') && isIPv6(host);
  const remoteAddress = isV6 || isIPv4(host) ? host : LOOPBACK;
  const remoteFamily = isV6 ? 'IPv6' : 'IPv4';
  const address = (): { address: string; family: string; port: number } => ({
    address: LOOPBACK,
    family: 'IPv4',
    port: localPort,
  });
  return { remoteAddress, remoteFamily, remotePort: Number(port), localAddress: LOOPBACK, localPort, address };
}

/** Gives the socket these members of its own, until the returned function is called. */
export function takeOver(socket: Socket, members: Partial<Socket>): () => void {
  const earlier = Object.keys(members).map((name) => [name, Object.getOwnPropertyDescriptor(socket, name)] as const);
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(socket, name, { value, configurable: true, writable: true });
  }
  return () => {
    for (const [name, descriptor] of earlier) {
      if (descriptor) Object.defineProperty(socket, name, descriptor);
      else Reflect.deleteProperty(socket, name);
    }
  };
}

function asBuffer(chunk: string | Buffer, encoding: BufferEncoding): Buffer {
  return typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
}

/** Starts the socket's idle timeout again, if it has one. */
function noteActivity(socket: Socket): void {
  if (socket.timeout) socket.setTimeout(socket.timeout);
}

/** What the server has sent and the socket has not yet been given. */
class Inbox {
  /** The server has closed the connection. */
  hasEnded = false;
  private readonly socket: Socket;
  private state: 'connecting' | 'open' | 'discarded' = 'connecting';
  private bytes: Bytes = '';
  private isScheduled = false;
  private deliveries = 0;
  private failuresSeen = testRun.failures;

  constructor(socket: Socket) {
    this.socket = socket;
  }

  open(): void {
    this.state = 'open';
    // A client listens for data only after it has heard of the connection, which may take it a few microtasks.
    if (this.bytes === '' && !this.hasEnded) return;
    this.isScheduled = true;
    scheduler.yield().then(() => this.deliver());
  }

  add(bytes: Bytes): void {
    this.bytes += bytes;
    this.schedule();
  }

  end(): void {
    this.hasEnded = true;
    this.schedule();
  }

  discard(): void {
    this.state = 'discarded';
    // Node would still emit a reply that it had buffered, to a client that no longer expects one.
    this.socket.removeAllListeners('data');
  }

  private schedule(): void {
    if (this.isScheduled || this.state !== 'open') return;
    this.isScheduled = true;
    (++this.deliveries % DELIVERIES_PER_TURN === 0 ? scheduler.yield() : Promise.resolve()).then(() => this.deliver());
  }

  private deliver(): void {
    if (testRun.failures > this.failuresSeen) {
      // Node reports an unhandled rejection between turns. The test must not end first, or Jest would crash.
      this.failuresSeen = testRun.failures;
      scheduler.yield().then(() => this.deliver());
      return;
    }
    const { socket, bytes, hasEnded } = this;
    this.bytes = '';
    this.isScheduled = false;
    if (bytes !== '' && this.state === 'open') {
      noteActivity(socket);
      socket.push(Buffer.from(bytes, 'latin1'));
    }
    if (hasEnded && this.state === 'open') {
      socket.push(null);
      // As Node does, so that a socket which nobody reads still notices its end.
      socket.read(0);
    }
  }
}
