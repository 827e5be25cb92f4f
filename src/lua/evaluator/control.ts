// The parts of control flow that the two evaluators share.
import { call, callable } from '../runtime/calls.js';
import { toNumber } from '../runtime/numbers.js';
import { errorAt, type Frame, type Site } from '../runtime/stack.js';
import { BREAK, type Closure, NORMAL, type Signal, TAIL_CALL, type Value } from '../runtime/values.js';
import type { GenericFor } from '../syntax/tree.js';
import { bindAll } from './variables.js';

/** How a loop ends when its body ends with `signal`. */
export function leaveLoop(signal: Signal): Signal {
  return signal === BREAK ? NORMAL : signal;
}

/** Leaves the call for the caller to make, so that this frame is gone by then. */
export function tailCall(frame: Frame, callee: Closure, args: Value[]): Signal {
  frame.tailCallee = callee;
  frame.results = args;
  return TAIL_CALL;
}

/** Calls the iterator of a `for … in` loop and binds its results. `state` is the iterator and its two arguments. */
export function advance(frame: Frame, loop: GenericFor, state: Value[]): boolean {
  const args = [state[1], state[2]];
  const iterator = callable(state[0], args, loop.site);
  frame.site = loop.iteratorSite;
  const results = call(iterator, args);
  const values = Array.isArray(results) ? results : [results];
  state[2] = values[0];
  bindAll(frame, loop.locals, values);
  return values[0] !== undefined;
}

const BOUND_NAMES = ['initial value', 'limit', 'step'];

/** The first value, limit and step of a numeric `for` loop. */
export function loopBounds(values: Value[], site: Site): number[] {
  const bounds = values.map((value, i) => {
    const number = toNumber(value);
    if (number === undefined) throw errorAt(site, `'for' ${BOUND_NAMES[i]} must be a number`);
    return number;
  });
  // Lua starts one step back and then steps forward, and the rounding shows.
  bounds[0] = bounds[0] - bounds[2] + bounds[2];
  return bounds;
}
