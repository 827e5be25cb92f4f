/**
 * What eviction knows about a key: a stamp of 24 bits, which is Redis's `lru` field. The policy decides what it holds.
 *
 *     LRU   │ the time of the last access, in seconds: 24 bits       │    OBJECT IDLETIME
 *     LFU   │ that time, in minutes: 16 bits     │ a counter: 8 bits │    OBJECT FREQ
 *
 * Both times wrap around, the first after 194 days and the second after 45. Subtracting two and masking the result
 * still gives the span between them, if that is shorter. The LRM policies are LRU with only writes counted as accesses.
 */
import type { Settings } from '../settings/settings.js';
import type { Keyspace } from './keyspace.js';

const SECONDS_MASK = 0xffffff;
const MINUTES_MASK = 0xffff;
const COUNTER_BITS = 8;
const HIGHEST_COUNTER = 255;
/** `LFU_INIT_VAL`: a new key starts above zero, or it would be evicted before it had a chance to be read. */
const FIRST_COUNTER = 5;

export function countsFrequency(settings: Settings): boolean {
  const policy = settings['maxmemory-policy'];
  return policy === 'allkeys-lfu' || policy === 'volatile-lfu';
}

export function stampsOnlyWrites(settings: Settings): boolean {
  const policy = settings['maxmemory-policy'];
  return policy === 'allkeys-lrm' || policy === 'volatile-lrm';
}

/** `LRU_CLOCK`. */
export function timeStamp(now: number): number {
  return Math.floor(now / 1000) & SECONDS_MASK;
}

function minutes(now: number): number {
  return Math.floor(now / 60_000) & MINUTES_MASK;
}

export function frequencyStamp(now: number, counter: number): number {
  return (minutes(now) << COUNTER_BITS) | counter;
}

/** `estimateObjectIdleTime`. */
export function idleSeconds(stamp: number, now: number): number {
  return (timeStamp(now) - stamp) & SECONDS_MASK;
}

/**
 * `LFUDecrAndReturn`: the counter, less one for each idle minute by default, so that a key which was popular once does
 * not stay for ever. Nothing visits the keys to lower it. The loss is worked out whenever it is read.
 */
export function frequency(stamp: number, { now, settings }: Keyspace): number {
  const idleMinutes = (minutes(now) - (stamp >> COUNTER_BITS)) & MINUTES_MASK;
  const decay = settings['lfu-decay-time'] === 0 ? 0 : Math.floor(idleMinutes / settings['lfu-decay-time']);
  return Math.max(0, (stamp & HIGHEST_COUNTER) - decay);
}

export function firstStamp({ now, settings }: Keyspace): number {
  return countsFrequency(settings) ? frequencyStamp(now, FIRST_COUNTER) : timeStamp(now);
}

export function stampAfterAccess(stamp: number, keyspace: Keyspace): number {
  if (countsFrequency(keyspace.settings)) return raisedFrequency(stamp, keyspace);
  return stampsOnlyWrites(keyspace.settings) ? stamp : timeStamp(keyspace.now);
}

/** `LFULogIncr`: each step up is less likely than the last, so eight bits can tell a hundred accesses from a million. */
function raisedFrequency(stamp: number, keyspace: Keyspace): number {
  const counter = frequency(stamp, keyspace);
  const chance = 1 / (Math.max(0, counter - FIRST_COUNTER) * keyspace.settings['lfu-log-factor'] + 1);
  const rises = counter < HIGHEST_COUNTER && keyspace.dicts.random.fraction() < chance;
  return frequencyStamp(keyspace.now, rises ? counter + 1 : counter);
}
