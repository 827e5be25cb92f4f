import type { Bytes } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { type Reply, status } from '../protocol/reply.js';
import { Blocking } from './blocking.js';
import { findRefusal, unknownCommandError } from './checks.js';
import type { Client } from './client.js';
import type { Command } from './command-table.js';
import { execute } from './execute.js';
import type { Pause } from './pause.js';
import { isQueueable } from './transaction.js';
import { Wait } from './wait.js';
import { Watches } from './watches.js';

const QUEUED = status('QUEUED');

/**
 * The one path of every command, whoever sent it. It is synchronous, so a command is atomic without any lock.
 *
 * The reply goes to `client.output.reply`, and is returned as well. Undefined means that the client is now
 * waiting: its reply will come later, followed by `client.output.resume`.
 */
export function dispatch(client: Client, argv: Bytes[]): Reply | undefined {
  const server = client.server;
  server.enter();
  try {
    server.currentClient = client;
    server.keyspace.recordsAccess = !client.noTouch;
    client.lastActiveAt = server.keyspace.now;
    const reply = route(client, argv);
    if (reply !== undefined) client.send(reply);
    if (client.closeAfterReply) server.disconnect(client);
    return reply;
  } finally {
    if (!server.isClosed) server.background.wake();
    server.leave();
  }
}

function route(client: Client, argv: Bytes[]): Reply | undefined {
  const server = client.server;
  const command = server.commands.find(argv);
  client.lastCommand = command;
  if (command === undefined) return refuse(client, undefined, unknownCommandError(server.commands, argv));
  const refusal = findRefusal(client, command, argv);
  if (refusal !== undefined) return refuse(client, command, refusal);

  if (server.pause?.holds(client, command, argv)) return postpone(client, argv, server.pause);
  if (client.transaction !== undefined && isQueueable(command)) {
    client.transaction.queue.push({ command, argv });
    return QUEUED;
  }

  const outcome = execute(client, command, argv);
  if (!(outcome instanceof Wait)) return outcome;
  server.use(Blocking).block(client, command, argv, outcome);
  return undefined;
}

/** A refusal dooms the transaction that it interrupts, and a refused EXEC ends it there and then. */
function refuse(client: Client, command: Command | undefined, refusal: ReplyError): ReplyError {
  const server = client.server;
  let error = refusal;
  if (client.transaction) client.transaction.hasRefusal = true;
  if (command?.name === 'exec') {
    client.transaction = undefined;
    server.used(Watches)?.unwatch(client);
    error = new ReplyError(`EXECABORT Transaction discarded because of: ${refusal.bytes.replace(/^ERR /, '')}`);
  }
  if (command) server.stats.of(command).rejected++;
  server.stats.countError(error);
  return error;
}

function postpone(client: Client, argv: Bytes[], pause: Pause): undefined {
  client.postponed = argv;
  pause.hold(() => {
    if (client.isClosed || client.postponed !== argv) return;
    client.postponed = undefined;
    if (dispatch(client, argv) !== undefined) client.output.resume();
  });
  return undefined;
}
