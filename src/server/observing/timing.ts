import type { Bytes } from '../../base/bytes.js';
import type { Client } from '../clients/client.js';
import type { Command } from '../declarations/command-table.js';
import type { Server } from '../server.js';
import { Histogram } from './histogram.js';
import { HotKeys } from './hot-keys.js';
import { noteLatency } from './latency-monitor.js';
import { MemoryPeak } from './memory-peak.js';
import { SlowLog } from './slow-log.js';

const CALLS_ALWAYS_TIMED = 1000;
const TIMED_ONE_IN = 64;
const MOST_ARGUMENTS_UNTIMED = 8;
const DEFAULT_SLOW_MICROS = 10_000;

/**
 * How many calls this one's duration stands for: 0 if it is not to be timed. Reading the stopwatch twice takes as
 * long as a whole GET, so a constant-time command in heavy use is sampled, unless somebody wants every duration.
 */
export function timingWeight(server: Server, command: Command, argv: Bytes[]): number {
  if (!command.isQuick || argv.length > MOST_ARGUMENTS_UNTIMED) return 1;
  const calls = server.stats.of(command).calls;
  if (calls < CALLS_ALWAYS_TIMED || wantsEveryDuration(server)) return 1;
  return calls % TIMED_ONE_IN === 0 ? TIMED_ONE_IN : 0;
}

function wantsEveryDuration(server: Server): boolean {
  const { settings } = server;
  return (
    settings['slowlog-log-slower-than'] < DEFAULT_SLOW_MICROS ||
    settings['latency-monitor-threshold'] > 0 ||
    (server.commandRan.isHeard && isSurveyingHotKeys(server))
  );
}

function isSurveyingHotKeys(server: Server): boolean {
  return server.used(HotKeys)?.survey?.isActive === true;
}

/** Enters a command that has completed in the statistics. */
export function countCall(client: Client, command: Command, argv: Bytes[], micros: number, weight: number): void {
  const { stats } = client.server;
  stats.of(command).calls++;
  if (weight > 0) countDuration(client, command, argv, micros, weight);
  stats.commandsProcessed++;
  client.commandsProcessed++;
}

function countDuration(client: Client, command: Command, argv: Bytes[], micros: number, weight: number): void {
  const { server } = client;
  const { settings } = server;
  const totals = server.stats.of(command);
  totals.micros += micros * weight;
  if (settings['latency-tracking']) {
    totals.histogram ??= new Histogram();
    totals.histogram.add(micros, weight);
  }
  const slowAfter = settings['slowlog-log-slower-than'];
  if (micros >= slowAfter && slowAfter >= 0) server.use(SlowLog).record(client, command, argv, micros);
  if (micros >= 1000) noteLatency(server, command.flags.has('fast') ? 'fast-command' : 'command', micros / 1000);
  if (command.usesMemory) server.use(MemoryPeak).update();
}
