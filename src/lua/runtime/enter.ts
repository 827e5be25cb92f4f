import { allowSteps, budget, LimitError, type Limits, MemoryMeter } from './budget.js';
import { countReachable } from './reachable.js';
import { ROOT_FRAME, running } from './stack.js';
import { forgetHashes } from './string-hash.js';
import type { Table } from './table.js';

/** The only way into Lua: runs `action` with a fresh budget and an empty call stack. It may throw a `LimitError`. */
export function withinLimits<T>(limits: Limits, stringMetatable: Table | undefined, action: () => T): T {
  // A hook on one engine's command may run a script on another.
  const { limits: outerLimits, steps, reserve, memory } = budget;
  const { frame, nesting, coroutine, stringMetatable: outerMetatable } = running;
  budget.limits = limits;
  allowSteps(limits.steps);
  budget.memory = new MemoryMeter(limits.memory, countReachable);
  running.frame = ROOT_FRAME;
  running.nesting = 0;
  running.coroutine = undefined;
  running.stringMetatable = stringMetatable;
  try {
    return action();
  } catch (error) {
    // JavaScript's own stack, or its longest string, gave out before our limit did.
    if (!(error instanceof RangeError) || !/stack|length/i.test(error.message)) throw error;
    throw new LimitError(error.message.includes('stack') ? 'nesting' : 'memory');
  } finally {
    forgetHashes();
    budget.limits = outerLimits;
    budget.steps = steps;
    budget.reserve = reserve;
    budget.memory = memory;
    running.frame = frame;
    running.nesting = nesting;
    running.coroutine = coroutine;
    running.stringMetatable = outerMetatable;
  }
}
