import type { Duplex } from 'node:stream';
import { scheduler } from 'node:timers/promises';
import type { Bytes } from '../base/bytes.js';
import { refusedConnectionError } from '../server/interception.js';
import type { Server } from '../server/server.js';
import { Session } from '../server/session.js';
import { readBytes } from './read-bytes.js';

/** Microtasks alone would starve timers and I/O while a client polls in a loop, which a socket never does. */
const DELIVERIES_PER_TURN = 1000;

/**
 * Makes `stream` a connection to `server`, standing in for a client's socket. Commands run as they are written.
 * Replies arrive on promise microtasks, which no fake-timer library replaces. Throws if the connection is refused.
 */
export function connectStream(stream: Duplex, server: Server): void {
  let undelivered: Bytes = '';
  let hasEnded = false;
  let isScheduled = false;
  let deliveries = 0;
  let refusalsSeen = 0;

  function deliver(): void {
    const refusals = server.interception?.refusals ?? 0;
    if (refusals > refusalsSeen) {
      // Node reports a production check's rejection between turns. The test must not end first, or Jest would crash.
      refusalsSeen = refusals;
      scheduler.yield().then(deliver);
      return;
    }
    const bytes = undelivered;
    undelivered = '';
    isScheduled = false;
    const isLast = hasEnded;
    if (bytes !== '' && !stream.destroyed) stream.push(Buffer.from(bytes, 'latin1'));
    if (isLast && !stream.destroyed) stream.push(null);
  }

  function scheduleDelivery(): void {
    if (isScheduled) return;
    isScheduled = true;
    (++deliveries % DELIVERIES_PER_TURN === 0 ? scheduler.yield() : Promise.resolve()).then(deliver);
  }

  const session = new Session(server, {
    write(bytes) {
      undelivered += bytes;
      scheduleDelivery();
    },
    close() {
      hasEnded = true;
      scheduleDelivery();
    },
    refuse() {
      throw refusedConnectionError();
    },
    // The client would hide an error on its stream by reconnecting. An unhandled rejection fails the test.
    report: (error) => void Promise.reject(error),
    readBytes,
  });

  const destroy = stream._destroy;
  stream._read = () => {};
  stream._write = (chunk: string | Uint8Array, _encoding, done) => {
    server.defer(() => session.receive(asArray(chunk)));
    done();
  };
  stream._writev = (writes, done) => {
    stream._write(Buffer.concat(writes.map(({ chunk }) => asArray(chunk))), 'utf8', done);
  };
  stream._final = (done) => {
    server.defer(() => session.endInput());
    done();
  };
  stream._destroy = (error, done) => {
    // Node would still emit a reply that it had buffered, to a client that no longer expects one.
    stream.removeAllListeners('data');
    server.defer(() => session.end());
    destroy.call(stream, error, done);
  };
}

function asArray(chunk: string | Uint8Array): Uint8Array {
  return typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
}
