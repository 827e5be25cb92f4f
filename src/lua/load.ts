import type { Bytes } from '../base/bytes.js';
import { compileFunction } from './evaluator/statements.js';
import { allocate, budget, LimitError, type Limits, SIZES, spend } from './runtime/budget.js';
import { chunkLabel, ROOT_FRAME, running } from './runtime/stack.js';
import type { Table } from './runtime/table.js';
import { Closure } from './runtime/values.js';
import { resolveChunk } from './syntax/resolve.js';
import { SourceError } from './syntax/tokens.js';

const STEPS_PER_CHUNK = 5000;
const STEPS_PER_SOURCE_BYTE = 50;
const LABEL_ROOM_IN_SYNTAX_ERRORS = 80;

/** Compiles source text to a function, or gives Lua's message for the mistake in it. */
export function loadChunk(text: Bytes, chunkName: Bytes, globals: Table): Closure | Bytes {
  spend(STEPS_PER_CHUNK + text.length * STEPS_PER_SOURCE_BYTE);
  allocate(text.length * SIZES.sourceByte);
  try {
    return new Closure(compileFunction(resolveChunk(text, chunkName, budget.limits.nesting)), [], globals);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return `${chunkLabel(chunkName, LABEL_ROOM_IN_SYNTAX_ERRORS)}:${error.line}: ${error.message}`;
  }
}

/** The only way into Lua: runs `action` with a fresh budget and an empty call stack. It may throw a `LimitError`. */
export function withinLimits<T>(limits: Limits, stringMetatable: Table | undefined, action: () => T): T {
  // A hook on one engine's command may run a script on another.
  const { limits: outerLimits, steps, memory } = budget;
  const { frame, nesting, coroutine, stringMetatable: outerMetatable } = running;
  budget.limits = limits;
  budget.steps = limits.steps;
  budget.memory = limits.memory;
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
    budget.limits = outerLimits;
    budget.steps = steps;
    budget.memory = memory;
    running.frame = frame;
    running.nesting = nesting;
    running.coroutine = coroutine;
    running.stringMetatable = outerMetatable;
  }
}
