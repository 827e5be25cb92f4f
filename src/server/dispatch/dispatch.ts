import type { Bytes } from '../../base/bytes.js';
import { type Reply, status } from '../../protocol/reply.js';
import { Blocking } from '../blocking/blocking.js';
import { Wait } from '../blocking/wait.js';
import type { Client } from '../clients/client.js';
import type { Pause } from '../clients/pause.js';
import type { Command } from '../declarations/command-table.js';
import { isToBeQueued } from '../transactions/transaction.js';
import { admit } from './admit.js';
import { call } from './call.js';
import { detachArguments } from './kept-arguments.js';

const QUEUED = status('QUEUED');

type Router = (client: Client, argv: Bytes[]) => Reply | undefined;

/**
 * Where every client's request comes in, typed or from a socket. It is synchronous, so a command is atomic without any lock.
 *
 * The reply goes to `client.output.reply`, and is returned as well. Undefined means that the client is now
 * waiting: its reply will come later, followed by `client.output.resume`. Or else a fault has dropped the client.
 */
export function dispatch(client: Client, argv: Bytes[], handle: Router = receive): Reply | undefined {
  const server = client.server;
  server.enter();
  try {
    server.currentClient = client;
    server.keyspace.recordsAccess = !client.noTouch;
    client.lastActiveAt = server.keyspace.now;
    const reply = handle(client, argv);
    // Dropped so that it should not hear this reply, as when its write could not be logged.
    if (client.isMuted && client.isClosed) return undefined;
    if (reply !== undefined) client.send(reply);
    if (client.closeAfterReply) server.disconnect(client);
    return reply;
  } finally {
    if (!server.isClosed) server.background.wake();
    server.leave();
  }
}

function receive(client: Client, argv: Bytes[]): Reply | undefined {
  const interception = client.server.interception;
  // The testing tools are about the application's requests, not about what servers say to each other.
  if (interception === undefined || client.isServer) return route(client, argv);
  return interception.scheduler ? interception.scheduler.take(client, argv, intercept) : intercept(client, argv);
}

function intercept(client: Client, argv: Bytes[]): Reply | undefined {
  const interception = client.server.interception!;
  interception.received.emit(client, argv);
  return interception.faults ? interception.faults.route(client, argv) : route(client, argv);
}

/** Admits a request, then queues it, runs it or makes it wait. */
export function route(client: Client, argv: Bytes[]): Reply | undefined {
  const server = client.server;
  const found = server.commands.find(argv) ?? findForServer(client, argv);
  client.lastCommand = found;
  if (found !== undefined && !client.sendsCopies) detachArguments(client, found, argv);
  const refusal = admit(client, found, argv, 'client');
  if (refusal !== undefined) return refusal;

  const command = found as Command;
  if (server.pause?.holds(client, command, argv)) return postpone(client, argv, server.pause);
  if (isToBeQueued(client, command)) return enqueue(client, command, argv);

  const outcome = call(client, command, argv, 'client');
  return outcome instanceof Wait ? block(client, command, argv, outcome) : outcome;
}

function enqueue(client: Client, command: Command, argv: Bytes[]): Reply {
  client.transaction!.queue.push({ command, argv });
  return QUEUED;
}

function block(client: Client, command: Command, argv: Bytes[], wait: Wait): undefined {
  client.server.use(Blocking).block(client, command, argv, wait);
  return undefined;
}

/** A command that clients have lost, by `disabledCommands` or a rename, is still there for the set's own nodes. */
function findForServer({ server, peer }: Client, argv: Bytes[]): Command | undefined {
  return peer.link && server.catalogue.commands.find(argv);
}

function postpone(client: Client, argv: Bytes[], pause: Pause): undefined {
  pause.hold(holdBack(client, argv, route), client);
  return undefined;
}

/** Makes a client wait with its request. The returned function, called between commands, gives it to `handle`. */
export function holdBack(client: Client, argv: Bytes[], handle: Router): () => void {
  client.postponed = argv;
  return () => {
    if (client.isClosed || client.postponed !== argv) return;
    client.postponed = undefined;
    if (dispatch(client, argv, handle) !== undefined) client.output.resume();
  };
}
