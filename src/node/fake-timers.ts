type Faked = 'Date' | 'performance' | 'hrtime' | 'setTimeout' | 'clearTimeout' | 'setInterval' | 'clearInterval';
type Spared = 'nextTick' | 'queueMicrotask' | 'setImmediate' | 'clearImmediate';

/**
 * Options for `vi.useFakeTimers()` and `jest.useFakeTimers()` that fake all time but leave scheduling alone.
 * node-redis, and ioredis with `enableAutoPipelining`, send from `setImmediate`, so they stall while that is faked.
 */
export const fakeTimerOptions: { toFake: Faked[]; doNotFake: Spared[] } = {
  toFake: ['Date', 'performance', 'hrtime', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
  doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate', 'clearImmediate'],
};

/** Names the cause of what would otherwise be a silent hang. Both runners' fakes carry their `clock`. */
export function warnIfImmediatesAreFaked(): void {
  if (!('clock' in setImmediate)) return;
  process.emitWarning(
    'node-redis sends nothing while setImmediate is faked. ' +
      "Pass fakeTimerOptions from 'keyspace-engine/node-redis' to useFakeTimers().",
  );
}
