import { custom, type Step } from '../../support/conformance.js';

export const EVENTS = { config: { 'notify-keyspace-events': 'EAmnoc' } };

/** EXEC answers null if `step` counted as a change to `key`. */
export function watched(key: string, step: Step): Step[] {
  return [`watcher> WATCH ${key}`, step, 'watcher> MULTI', 'watcher> EXEC'];
}

/** The step, then the hits and misses so far. */
export function counted(step: Step): Step[] {
  return [step, custom('INFO stats', (info) => String(info).match(/keyspace_(hits|misses):\d+/g))];
}
