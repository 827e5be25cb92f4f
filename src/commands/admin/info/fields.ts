import { memberOf } from '../../../cluster/member.js';
import type { Server } from '../../../server/server.js';
import { sha1Hex } from '../../scripting/sha1.js';

/** An array gives a line for each item, all under one name. A field that is undefined cannot be known, and is left out. */
export type InfoFields = Record<string, string | number | string[] | undefined>;

/** Counters of things that never happen here, such as forks and defragmentation. */
export function zeros(names: string): InfoFields {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, 0]));
}

export function twoDecimals(part: number, whole = 1): string {
  return (whole === 0 ? 0 : part / whole).toFixed(2);
}

/**
 * Forty hex digits that stay the same until the engine restarts, and repeat with its seed and starting time.
 * Stored scan cursors hold a stamp of `run_id`, so the formula must not change.
 */
export function identifier(server: Server, purpose: string): string {
  const { options, startedAt, restarts } = server;
  return sha1Hex(`${purpose} ${memberOf(server)?.id ?? options.seed} ${startedAt}${restarts ? ` ${restarts}` : ''}`);
}
