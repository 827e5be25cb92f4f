import { type Bytes, keyword } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import { addInt64, type Int64 } from '../../base/integers.js';
import { removalOf } from '../../keyspace/effects.js';
import { applyUsage, type Usage } from '../../persistence/usage.js';
import { readDumpedValue, writeValue } from '../../persistence/values.js';
import { OK, type Reply } from '../../protocol/reply.js';
import type { Client } from '../../server/clients/client.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { keyAt } from '../../server/declarations/key-specs.js';
import { readInt64, readInteger } from '../arguments.js';
import { readPayload, writePayload } from './payloads.js';

interface RestoreOptions extends Usage {
  mayReplace?: true;
  isAbsolute?: true;
}

function dump({ db, server }: Client, [, key]: Bytes[]): Reply {
  const value = db.read(key);
  if (value === undefined) return null;
  return writePayload(server, (output) => writeValue(output, value, db.keyspace));
}

function readOptions(argv: Bytes[]): RestoreOptions {
  const options: RestoreOptions = {};
  for (let i = 4; i < argv.length; i++) {
    const word = keyword(argv[i]);
    const hasOperand = i + 1 < argv.length;
    if (word === 'replace') {
      options.mayReplace = true;
    } else if (word === 'absttl') {
      options.isAbsolute = true;
    } else if (word === 'idletime' && hasOperand && options.frequency === undefined) {
      options.idleSeconds = readInteger(argv[++i]);
      if (options.idleSeconds < 0) throw new ReplyError('ERR Invalid IDLETIME value, must be >= 0');
    } else if (word === 'freq' && hasOperand && options.idleSeconds === undefined) {
      options.frequency = readInteger(argv[++i]);
      if (options.frequency < 0 || options.frequency > 255) {
        throw new ReplyError('ERR Invalid FREQ value, must be >= 0 and <= 255');
      }
    } else {
      throw syntaxError();
    }
  }
  return options;
}

function readDeadline(argument: Bytes, base: number): Int64 | undefined {
  const ttl = readInt64(argument);
  if (ttl < 0) throw new ReplyError('ERR Invalid TTL value, must be >= 0');
  // In Redis a sum that overflows comes round to the past.
  return ttl === 0 ? undefined : (addInt64(ttl, base) ?? 0);
}

function restore({ db, server }: Client, argv: Bytes[]): Reply {
  const [, key, ttl, payload] = argv;
  const { keyspace } = db;
  const options = readOptions(argv);
  const overwritten = db.lookup(key);
  if (overwritten !== undefined && !options.mayReplace) throw new ReplyError('BUSYKEY Target key name already exists.');
  const deadline = readDeadline(ttl, options.isAbsolute ? 0 : keyspace.now);
  const value = readPayload(server, payload, (input) => readDumpedValue(input, keyspace));
  if (deadline !== undefined && deadline <= keyspace.expiryTime) {
    if (db.delete(key)) db.effects?.instead(removalOf(keyspace, key, 'server-del'));
    return OK;
  }
  db.install(key, value, deadline, overwritten);
  if (deadline !== undefined && !options.isAbsolute) db.effects?.instead([...argv.with(2, String(deadline)), 'ABSTTL']);
  applyUsage(db, key, options);
  db.notify(key, 'generic', 'restore');
  if (overwritten !== undefined) db.notifyOverwritten(key, overwritten, value);
  return OK;
}

const RESTORING = {
  usage: 'key ttl payload [REPLACE] [ABSTTL] [IDLETIME seconds | FREQ frequency]',
  arity: -4,
  categories: ['keyspace', 'dangerous'],
  keys: [keyAt(1, 'OW update')],
  differs:
    'Every payload is checked in full, whatever `sanitize-dump-payload` says. ' +
    'The type of a module that the engine lacks is refused.',
  run: restore,
} as const;

export const keyDumpCommands: CommandSpec[] = [
  {
    name: 'dump',
    usage: 'key',
    summary: "Gives a key's value as a payload for RESTORE.",
    arity: 2,
    flags: ['readonly'],
    categories: ['keyspace'],
    keys: [keyAt(1, 'RO access')],
    differs: 'Compressed strings may come out as different bytes, which Redis expands to the same value.',
    run: dump,
  },
  { ...RESTORING, name: 'restore', summary: 'Makes a key from a payload of DUMP.', flags: ['write', 'denyoom'] },
];

export const restoreAskingCommand: CommandSpec = {
  ...RESTORING,
  name: 'restore-asking',
  summary: 'RESTORE on a node that is importing the slot, with no ASKING before it.',
  flags: ['write', 'denyoom', 'asking'],
};
