import type { CommandSpec } from '../../server/command-table.js';

export const statusCommands: CommandSpec[] = [
  {
    name: 'time',
    usage: '',
    summary: "Tells the server's time, in Unix seconds and microseconds.",
    arity: 1,
    flags: 'loading stale fast',
    differs: 'The clock counts whole milliseconds.',
    run: ({ server: { keyspace } }) => [String(Math.floor(keyspace.now / 1000)), String((keyspace.now % 1000) * 1000)],
  },
];
