import { bytesFromText } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { AofError } from '../../persistence/aof/errors.js';
import { OK, type Reply, status } from '../../protocol/reply.js';
import type { Client } from '../../server/clients/client.js';
import { refusalOf } from '../../server/config/refusals.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import type { Server } from '../../server/server.js';
import { AppendOnly } from './append-only.js';
import { loadLogOrKeepData } from './start-up.js';

/** A server that may not turn its log on has no folder for one. */
function logOf(server: Server): AppendOnly {
  const refusal = refusalOf(server.config.refusals, 'appendonly', 'yes');
  if (refusal !== undefined) throw new ReplyError(`ERR ${refusal}`);
  return server.use(AppendOnly);
}

function rewrite({ server, mayBlock }: Client): Reply {
  const log = logOf(server);
  if (!mayBlock) {
    log.rewrites.isScheduled = true;
    return status('Background append only file rewriting scheduled');
  }
  const failure = log.tryRewrite();
  if (failure !== undefined) throw new ReplyError(`ERR cannot rewrite the append-only file: ${bytesFromText(failure)}`);
  return status('Background append only file rewriting started');
}

/** What the log's commands do again is no news to the log, or to a replica. */
function withoutEffects(server: Server, work: () => void): void {
  const { effects, keyspace } = server;
  const { changes, databases } = keyspace;
  const ofDatabases = databases.map((db) => db.effects);
  server.effects = undefined;
  for (const db of databases) db.effects = undefined;
  try {
    work();
  } finally {
    server.effects = effects;
    for (const db of databases) db.effects = ofDatabases[db.index];
    keyspace.changes = changes;
  }
}

/** DEBUG LOADAOF. */
export function reloadLog({ server, mayBlock }: Client): Reply {
  // The transaction's earlier writes are not in the log yet.
  if (!mayBlock) throw new ReplyError('ERR DEBUG LOADAOF is not allowed in a transaction or script');
  logOf(server).syncOrThrow();
  try {
    withoutEffects(server, () => {
      if (!loadLogOrKeepData(server)) throw new ReplyError('ERR there is no append-only file to load');
    });
  } catch (error) {
    throw error instanceof AofError ? new ReplyError(`ERR ${bytesFromText(error.message)}`) : error;
  }
  return OK;
}

export const rewriteCommand: CommandSpec = {
  name: 'bgrewriteaof',
  usage: '',
  summary: 'Replaces the append-only file with a short one that holds the same data.',
  arity: 1,
  flags: ['admin', 'noscript', 'no_async_loading'],
  differs:
    'It does not fork: by the time it answers, the [files](dumps.md#the-append-only-file) are complete or the rewrite has failed. ' +
    'They are in memory unless a folder has been named.',
  run: rewrite,
};
