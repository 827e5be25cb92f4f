import { type Bytes, beforeNul } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { map, type Reply, verbatim } from '../../protocol/reply.js';
import type { Client } from '../../server/clients/client.js';
import type { Command, CommandSpec } from '../../server/declarations/command-table.js';
import { LatencyMonitor, type SpikeSeries } from '../../server/observing/latency-monitor.js';
import { container } from '../help.js';
import { ADMIN_FLAGS } from './flags.js';
import { drawSpikes, explainSpikes } from './latency-reports.js';
import { SAMPLED_TIMING } from './sampled-timing.js';

function eventsOf({ server }: Client): Map<string, SpikeSeries> {
  return server.use(LatencyMonitor).byEvent;
}

/** An event's row in LATENCY LATEST. */
export function latestSpike(event: string, { spikes, worstMs }: SpikeSeries): Reply[] {
  const { time, ms } = spikes.at(-1)!;
  return [event, time, ms, worstMs];
}

function graph(client: Client, argv: Bytes[]): Reply {
  const event = beforeNul(argv[2]);
  const series = eventsOf(client).get(event);
  if (series === undefined) throw new ReplyError(`ERR No samples available for event '${event}'`);
  return verbatim(drawSpikes(event, series, Math.floor(client.server.keyspace.now / 1000)));
}

function reset(client: Client, argv: Bytes[]): Reply {
  const events = eventsOf(client);
  const names = argv.length > 2 ? argv.slice(2).map(beforeNul) : [...events.keys()];
  return names.filter((name) => events.delete(name)).length;
}

function withSubcommands(command: Command | undefined): Command[] {
  return command ? [command, ...(command.subcommands?.values() ?? [])] : [];
}

function histograms({ server: { commands, stats } }: Client, argv: Bytes[]): Reply {
  const asked =
    argv.length > 2 ? argv.slice(2).flatMap((name) => withSubcommands(commands.calledBy(name))) : commands.all;
  return map(
    asked.flatMap(({ id, name }) => {
      const histogram = stats.commands[id]?.histogram;
      if (histogram === undefined) return [];
      return [name, map(['calls', histogram.total, 'histogram_usec', map([...histogram.cumulative()].flat())])];
    }),
  );
}

export const latencyCommands: CommandSpec[] = [
  ...container('latency', 'Tells how long commands and background work have taken.'),
  {
    name: 'latency|doctor',
    usage: '',
    summary: 'Reports on the samples in words.',
    arity: 2,
    flags: ADMIN_FLAGS,
    differs: 'The text is our own.',
    run: (client) => verbatim(explainSpikes(eventsOf(client), client.server.settings['latency-monitor-threshold'])),
  },
  {
    name: 'latency|latest',
    usage: '',
    summary: "Gives each event's last sample.",
    arity: 2,
    flags: ADMIN_FLAGS,
    differs: 'The only events are `command`, `fast-command`, `expire-cycle` and `eviction-cycle`.',
    run: (client) => Array.from(eventsOf(client), ([event, series]) => latestSpike(event, series)),
  },
  {
    name: 'latency|history',
    usage: 'event',
    summary: "Gives an event's samples.",
    arity: 3,
    flags: ADMIN_FLAGS,
    run: (client, argv) =>
      eventsOf(client)
        .get(beforeNul(argv[2]))
        ?.spikes.map(({ time, ms }) => [time, ms]) ?? [],
  },
  {
    name: 'latency|reset',
    usage: '[event [event ...]]',
    summary: 'Drops samples, and counts the events that had any.',
    arity: -2,
    flags: ADMIN_FLAGS,
    run: reset,
  },
  {
    name: 'latency|graph',
    usage: 'event',
    summary: "Draws an event's samples.",
    arity: 3,
    flags: ADMIN_FLAGS,
    run: graph,
  },
  {
    name: 'latency|histogram',
    usage: '[command [command ...]]',
    summary: 'Tells how many calls of each command ended within each doubling of time.',
    arity: -2,
    flags: ADMIN_FLAGS,
    differs: SAMPLED_TIMING,
    run: histograms,
  },
];
