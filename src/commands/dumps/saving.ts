import { type Bytes, bytesFromText, keyword } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import { OK, type Reply, status } from '../../protocol/reply.js';
import type { Client } from '../../server/clients/client.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { WriteBan } from '../../server/limits/write-ban.js';
import type { Server } from '../../server/server.js';
import { checkDiskHasRoom } from '../../server/storage/full-disk.js';
import { LastSave } from '../../server/storage/last-save.js';
import type { NamedFile } from '../../server/storage/named-file.js';
import { serialiseAll } from './whole-data.js';

export function namedFile(server: Server): NamedFile {
  const file = server.use(LastSave).destination;
  if (file !== undefined) return file;
  throw new ReplyError(
    'ERR no RDB file is named; call setRdbFile() of keyspace-engine/node, or give keyspace serve --dir or --dbfilename',
  );
}

/** A failure of the file system, or of a file's contents, as a reply. */
export function fileError(action: 'save' | 'load', cause: unknown): ReplyError {
  return new ReplyError(`ERR cannot ${action} the RDB file: ${bytesFromText((cause as Error).message)}`);
}

/** Returns the error if the file could not be written. */
function save(server: Server): ReplyError | undefined {
  const file = namedFile(server);
  try {
    checkDiskHasRoom(server);
    file.write(serialiseAll(server));
  } catch (cause) {
    const error = fileError('save', cause);
    server.log.emit('warning', error.bytes.replace(/^ERR c/, 'C'));
    return error;
  }
  server.log.emit('notice', 'DB saved on disk');
  const lastSave = server.use(LastSave);
  lastSave.at = server.keyspace.now;
  lastSave.changes = server.keyspace.changes;
  lastSave.count++;
  noteOutcome(server, false);
  return undefined;
}

function noteOutcome(server: Server, hasFailed: boolean): void {
  const lastSave = server.use(LastSave);
  lastSave.failures = hasFailed ? lastSave.failures + 1 : 0;
  server.use(WriteBan).update();
}

export function saveOrThrow(server: Server): void {
  const error = save(server);
  if (error) throw error;
}

/** Like `save`, but INFO remembers a failure, and it may stop writes. */
export function saveAndReport(server: Server): ReplyError | undefined {
  const error = save(server);
  server.use(LastSave).backgroundSeconds = Math.floor((server.timers.now() - server.keyspace.now) / 1000);
  if (error) noteOutcome(server, true);
  return error;
}

function backgroundSave({ server, mayBlock }: Client, argv: Bytes[]): Reply {
  if (argv.length > 2 || keyword(argv[1] ?? 'schedule') !== 'schedule') throw syntaxError();
  if (mayBlock) {
    const error = saveAndReport(server);
    if (error) throw error;
    return status('Background saving started');
  }
  // A file must not hold half of a transaction.
  namedFile(server);
  server.defer(() => server.atomically(() => saveAndReport(server)));
  return status('Background saving scheduled');
}

const ONLY_IF_NAMED = 'It answers with an error unless a file has been named, or `save` has rules.';

export const savingCommands: CommandSpec[] = [
  {
    name: 'save',
    usage: '',
    summary: 'Writes all the data to the RDB file.',
    arity: 1,
    flags: ['admin', 'noscript', 'no_async_loading', 'no_multi'],
    differs: ONLY_IF_NAMED,
    run({ server }) {
      saveOrThrow(server);
      return OK;
    },
  },
  {
    name: 'bgsave',
    usage: '[SCHEDULE]',
    summary: 'Writes all the data to the RDB file; in a transaction, once that has ended.',
    arity: -1,
    flags: ['admin', 'noscript', 'no_async_loading'],
    differs: `${ONLY_IF_NAMED} It does not fork: by the time it answers, the file is complete or the save has failed.`,
    run: backgroundSave,
  },
];
