import { type Bytes, keyword } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { writeLibraries } from '../../persistence/write-file.js';
import { OK, type Reply } from '../../protocol/reply.js';
import { OPCODE } from '../../rdb/format.js';
import type { RdbInput } from '../../rdb/input.js';
import type { Client } from '../../server/clients/client.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { subcommandMisuse } from '../admin/misuse.js';
import { readPayload, writePayload } from '../dumps/payloads.js';
import { MANAGEMENT } from './declarations.js';
import { FunctionLibraries, RESTORE_POLICIES } from './function-libraries.js';

function readSources(input: RdbInput): Bytes[] {
  const sources: Bytes[] = [];
  while (input.remaining > 0) {
    const code = input.byte();
    if (code === OPCODE.draftLibrary) throw new ReplyError('ERR Pre-GA function format not supported');
    if (code !== OPCODE.library) throw new ReplyError('ERR given type is not a function');
    sources.push(input.string());
  }
  return sources;
}

function restore({ server }: Client, argv: Bytes[]): Reply {
  if (argv.length > 4) throw subcommandMisuse('function', argv[1]);
  const policy = RESTORE_POLICIES.find((name) => name === keyword(argv[3] ?? 'append'));
  if (policy === undefined) {
    throw new ReplyError('ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.');
  }
  const libraries = server.use(FunctionLibraries);
  libraries.restore(libraries.compile(readPayload(server, argv[2], readSources)), policy);
  server.keyspace.changes++;
  return OK;
}

export const functionDumpCommands: CommandSpec[] = [
  {
    ...MANAGEMENT,
    name: 'function|dump',
    usage: '',
    summary: 'Gives every library as a payload for FUNCTION RESTORE.',
    arity: 2,
    differs: 'Compressed code may come out as different bytes, which Redis expands to the same text.',
    run({ server }) {
      return writePayload(server, (output) => writeLibraries(output, server.used(FunctionLibraries)?.sources ?? []));
    },
  },
  {
    ...MANAGEMENT,
    name: 'function|restore',
    usage: 'payload [APPEND | REPLACE | FLUSH]',
    summary: 'Loads all the libraries of a payload, or none.',
    arity: -3,
    flags: ['write', 'denyoom', 'noscript'],
    run: restore,
  },
];
