import { custom, scenario } from '../../support/conformance.js';
import type { Step } from '../../support/steps.js';

const COUNTERS = /^(?:keyspace_hits|keyspace_misses|expired_keys):\d+/gm;

/** A scenario that also compares every keyspace event, and the hit, miss and expiry counts at its end. */
export function observed(name: string, steps: Step[], config: Record<string, string> = {}) {
  const counters = custom('INFO stats', (info) => String(info).match(COUNTERS)?.sort());
  scenario(name, ['events> PSUBSCRIBE *', ...steps, counters], {
    config: { 'notify-keyspace-events': 'EAmnoc', ...config },
  });
}

/** Steps that show whether each command aborts a transaction that watches `k`. */
export function whileWatched(commands: string[]): Step[] {
  return commands.flatMap((command) => ['watcher> WATCH k', command, 'watcher> MULTI', 'watcher> EXEC']);
}
