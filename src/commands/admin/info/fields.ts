import { inlineHash } from '../../../base/xxhash32.js';
import { memberOf } from '../../../cluster/member.js';
import type { Server } from '../../../server/server.js';

/** An array gives a line for each item, all under one name. A field that is undefined cannot be known, and is left out. */
export type InfoFields = Record<string, string | number | string[] | undefined>;

/** Counters of things that never happen here, such as forks and defragmentation. */
export function zeros(names: string): InfoFields {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, 0]));
}

export function twoDecimals(part: number, whole = 1): string {
  return (whole === 0 ? 0 : part / whole).toFixed(2);
}

/** Forty hex digits that stay the same until the engine restarts, and repeat with its seed and starting time. */
export function identifier(server: Server, purpose: string): string {
  const { options, startedAt, restarts } = server;
  const facts = `${purpose} ${memberOf(server)?.id ?? options.seed} ${startedAt} ${restarts}`;
  return [1, 2, 3, 4, 5].map((seed) => (inlineHash(facts, seed) >>> 0).toString(16).padStart(8, '0')).join('');
}
