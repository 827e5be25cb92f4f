import type { Bytes } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import type { Reply } from '../protocol/reply.js';
import type { Client } from './client.js';
import type { Command } from './command-table.js';
import { Wait } from './wait.js';

// Taken once, so that durations stay real under a test's fake timers.
const stopwatch = performance;

/** Runs a handler, turning a thrown ReplyError into the reply. Any other exception is our bug, and passes through. */
export function runHandler(client: Client, command: Command, argv: Bytes[]): Reply | Wait {
  try {
    return command.run!(client, argv);
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    client.server.stats.of(command).failed++;
    client.server.stats.countError(error);
    return error;
  }
}

/** Runs a command that has passed its checks, with the bookkeeping that every run gets. */
export function execute(client: Client, command: Command, argv: Bytes[]): Reply | Wait {
  const server = client.server;
  server.commandStarting.emit(client, command, argv);
  const start = stopwatch.now();
  let outcome = runHandler(client, command, argv);
  const micros = (stopwatch.now() - start) * 1000;
  if (outcome instanceof Wait && !client.mayBlock) outcome = outcome.unableToWait;

  const stats = server.stats.of(command);
  stats.calls++;
  stats.micros += micros;
  server.stats.commandsProcessed++;
  client.commandsProcessed++;
  server.commandRan.emit(client, command, argv, outcome instanceof Wait ? undefined : outcome, micros);
  return outcome;
}

/** Runs a command inside EXEC or a script: at the same instant as the rest, and never waiting. */
export function executeNested(client: Client, command: Command, argv: Bytes[]): Reply {
  const mayBlock = client.mayBlock;
  client.mayBlock = false;
  try {
    return execute(client, command, argv) as Reply;
  } finally {
    client.mayBlock = mayBlock;
  }
}
