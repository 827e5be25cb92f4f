import type { Bytes } from '../../base/bytes.js';
import { budget, SIZES } from './budget.js';
import { type Frame, running } from './stack.js';
import { Table } from './table.js';
import { Box, Closure, Coroutine, Native, type Prototype, type Reference, type Value } from './values.js';

const STEPS_PER_CELL = 2;
const STEPS_PER_REFERENCE = 10;
const SHORTEST_SHARED = 256;
const SAMPLED_BYTES = 16;

let latestCount = 0;

/** A hash of a few bytes. To hash a long string whole would take as long as to copy it. */
function fingerprint(text: Bytes): number {
  let hash = text.length;
  for (let i = 0; i <= SAMPLED_BYTES; i++) {
    hash = (Math.imul(hash, 31) + text.charCodeAt(Math.floor(((text.length - 1) * i) / SAMPLED_BYTES))) | 0;
  }
  return hash;
}

/** One walk over all that a script can reach: the marking half of a garbage collector. JavaScript does the freeing. */
class Count {
  private bytes = 0;
  private steps = 0;
  private readonly mark = ++latestCount;
  private readonly unvisited: Reference[] = [];
  private readonly strings = new Map<number, Bytes>();
  private readonly chunks = new Set<Prototype['chunk']>();

  total(): number {
    this.visitStack(running.frame);
    for (const frame of running.resumers) this.visitStack(frame);
    for (let next = this.unvisited.pop(); next !== undefined; next = this.unvisited.pop()) this.visit(next);
    // Not `spend`: a script that is found to hold too much should hear of that, even if it has no steps left.
    budget.steps -= this.steps;
    return this.bytes;
  }

  private visitStack(top: Frame): void {
    for (let frame: Frame | undefined = top; frame !== undefined; frame = frame.parent) this.visitFrame(frame);
  }

  private visitFrame({ closure, slots, varargs }: Frame): void {
    this.reach(closure);
    this.reachAll(slots);
    this.reachAll(varargs);
  }

  private visit(value: Reference): void {
    this.steps += STEPS_PER_REFERENCE;
    if (value instanceof Table) {
      this.bytes += SIZES.table;
      this.reach(value.metatable);
      for (const cells of value.parts) this.reachAll(cells);
    } else if (value instanceof Closure) {
      const { chunk } = value.prototype;
      this.bytes += SIZES.closure + (this.chunks.has(chunk) ? 0 : chunk.heldBytes);
      this.chunks.add(chunk);
      this.reach(value.globals);
      this.reachAll(value.upvalues);
    } else if (value instanceof Coroutine) {
      this.bytes += SIZES.coroutine * Math.max(1, value.calls.length);
      this.reach(value.body);
      for (const { frame } of value.calls) this.visitFrame(frame);
    } else if (value instanceof Native) {
      this.bytes += 2 * SIZES.closure;
      this.reach(value.held);
    }
  }

  private reachAll(cells: (Value | Box)[]): void {
    this.steps += cells.length * STEPS_PER_CELL;
    this.bytes += cells.length * SIZES.slot;
    for (let i = 0; i < cells.length; i++) {
      const cell = cells[i];
      if (cell instanceof Box) cell.value = this.reach(cell.value);
      else if (cell !== undefined) cells[i] = this.reach(cell);
    }
  }

  /** Gives what to keep in the value's place. Lua keeps one copy of equal strings, and so do we of long ones. */
  private reach(value: Value): Value {
    if (typeof value === 'string') {
      if (value.length >= SHORTEST_SHARED) {
        const key = fingerprint(value);
        const same = this.strings.get(key);
        if (same === value) return same;
        this.strings.set(key, value);
      }
      this.bytes += SIZES.string + value.length;
    } else if (typeof value === 'object' && value.mark !== this.mark) {
      value.mark = this.mark;
      this.unvisited.push(value);
    }
    return value;
  }
}

/** The bytes of all that the running script can still reach. */
export function countReachable(): number {
  return new Count().total();
}
