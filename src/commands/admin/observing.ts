import type Denque from 'denque';
import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { INT64_MAX } from '../../base/integers.js';
import { OK, type Reply, several } from '../../protocol/reply.js';
import type { Client } from '../../server/clients/client.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { Monitors } from '../../server/observing/monitors.js';
import { type LoggedCommand, SlowLog } from '../../server/observing/slow-log.js';
import { readIntegerBetween } from '../arguments.js';
import { container } from '../help.js';
import { ADMIN_FLAGS } from './flags.js';
import { subcommandMisuse } from './misuse.js';
import { SAMPLED_TIMING } from './sampled-timing.js';

const DEFAULT_ENTRY_COUNT = 10;
const SLOWLOG_FLAGS = ['admin', 'loading', 'stale'] as const;

function monitor(client: Client): Reply {
  if (!client.mayBlock) throw new ReplyError("ERR MONITOR isn't allowed for DENY BLOCKING client");
  // Redis does not answer a second MONITOR at all.
  if (client.isMonitor) return several([]);
  client.server.use(Monitors).add(client);
  return OK;
}

/** -1 stands for all. */
export function readEntryCount(argument: Bytes): number {
  return readIntegerBetween(argument, -1, INT64_MAX, 'ERR count should be greater than or equal to -1');
}

export function listEntries(entries: Denque<LoggedCommand>, wanted: number): Reply {
  return Array.from({ length: wanted < 0 ? entries.length : Math.min(wanted, entries.length) }, (_, i) => {
    const entry = entries.peekAt(i)!;
    return [entry.id, entry.time, entry.cost, entry.argv, entry.address, entry.clientName];
  });
}

function slowCommands({ server }: Client, argv: Bytes[]): Reply {
  if (argv.length > 3) throw subcommandMisuse('slowlog', argv[1]);
  return listEntries(server.use(SlowLog).entries, argv.length === 2 ? DEFAULT_ENTRY_COUNT : readEntryCount(argv[2]));
}

/** Ways to see what other clients are doing. */
export const observingCommands: CommandSpec[] = [
  {
    name: 'monitor',
    usage: '',
    summary: 'Shows this client every command that the server runs from now on.',
    arity: 1,
    flags: ADMIN_FLAGS,
    differs: 'The password in a malformed AUTH or HELLO is hidden too.',
    run: monitor,
  },
  ...container('slowlog', 'Reads the log of slow commands.'),
  {
    name: 'slowlog|get',
    usage: '[count]',
    summary: 'Gives the latest slow commands, newest first: 10 by default, or all for -1.',
    arity: -2,
    flags: SLOWLOG_FLAGS,
    differs: `A command is logged as it was sent. ${SAMPLED_TIMING}`,
    run: slowCommands,
  },
  {
    name: 'slowlog|len',
    usage: '',
    summary: 'Counts the entries.',
    arity: 2,
    flags: SLOWLOG_FLAGS,
    run: ({ server }) => server.use(SlowLog).entries.length,
  },
  {
    name: 'slowlog|reset',
    usage: '',
    summary: 'Empties the log.',
    arity: 2,
    flags: SLOWLOG_FLAGS,
    run({ server }) {
      server.use(SlowLog).entries.clear();
      return OK;
    },
  },
];
