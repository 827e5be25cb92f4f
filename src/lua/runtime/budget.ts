import { type Bytes, detach } from '../../base/bytes.js';
import { ensureRoom, UNCHECKED_BYTES } from '../../base/heap.js';
import { stopwatch } from '../../base/stopwatch.js';

/** What one run of a script may use. Passing any limit ends the run with an error that `pcall` cannot catch. */
export interface Limits {
  /** Work: about one step for each operator, variable or pattern character evaluated. It sets a time limit too. */
  readonly steps: number;
  /** Bytes of the strings, tables and functions that the script can still reach, and of the data that it has added. */
  readonly memory: number;
  /** Names, numbers, strings and symbols in one script's source. */
  readonly tokens: number;
  /** Lua calls in progress at once. */
  readonly callDepth: number;
  /** Levels of nesting in source text, and of calls made through `pcall`, metamethods or library callbacks. */
  readonly nesting: number;
  /** Real milliseconds that the host spends on the script's behalf, in work that it cannot count in steps. */
  readonly commandTime: number;
}

/** The steps are about five seconds of Redis's time, after which it calls a script busy. The depths are Lua's own. */
export const DEFAULT_LIMITS: Limits = {
  steps: 2_000_000_000,
  memory: 512 * 2 ** 20,
  tokens: 400_000,
  callDepth: 20_000,
  nesting: 200,
  commandTime: 15_000,
};

/** A level of a pattern or of data takes much less of JavaScript's stack than a nested call does. */
const LIBRARY_LEVELS_PER_NESTING = 5;

/** Not a Lua error, so nothing in a script can catch it. */
export class LimitError extends Error {
  readonly limit: keyof Limits;

  constructor(limit: keyof Limits, detail = '') {
    super(`Script exceeded its ${limit} limit of ${budget.limits[limit]}${detail}`);
    this.limit = limit;
  }
}

const BYTES_PER_STEP = 32;
/** A script that stays just under its limit would otherwise be counted again and again. */
const SHARE_BETWEEN_COUNTS = 1 / 8;

/**
 * Keeps a run within its memory limit. Allocating only adds to a total, which includes garbage. When the total passes
 * the limit, the meter counts what the script can still reach, as Lua's collector would, and goes on from that figure.
 */
export class MemoryMeter {
  /** What may be allocated before `check` must be called. */
  allowance: number;
  /** What the run's commands have added to the data. */
  storedBytes = 0;
  /** The total when a library function began to build a result, which nothing in the script can reach yet. */
  buildingSince: number | undefined = undefined;
  /** The total at which the allowance runs out. */
  private checkAt: number;
  private checkedBytes = 0;
  private garbageBytes = 0;
  /** The use past which the next count is made. */
  private countAt: number;
  private readonly limit: number;
  private readonly countReachable: () => number;

  constructor(limit: number, countReachable: () => number) {
    this.allowance = Math.min(UNCHECKED_BYTES, limit);
    this.checkAt = this.allowance;
    this.countAt = limit;
    this.limit = limit;
    this.countReachable = countReachable;
  }

  get totalBytes(): number {
    return this.checkAt - this.allowance;
  }

  get usedBytes(): number {
    return this.totalBytes - this.garbageBytes;
  }

  /** `wanted` is in the total already, but is not yet allocated. */
  check(wanted: number): void {
    if (wanted > this.limit) throw new LimitError('memory');
    if (this.usedBytes > this.countAt) {
      this.discountGarbage(wanted);
      if (this.usedBytes > this.limit) throw new LimitError('memory');
      this.countAt = Math.max(this.limit, this.usedBytes + this.limit * SHARE_BETWEEN_COUNTS);
    }
    const total = this.totalBytes;
    spend(Math.floor((total - this.checkedBytes) / BYTES_PER_STEP));
    ensureRoom(Math.max(wanted, UNCHECKED_BYTES));
    this.checkedBytes = total;
    this.allowance = Math.min(UNCHECKED_BYTES, this.countAt - this.usedBytes);
    this.checkAt = total + this.allowance;
  }

  discountGarbage(wanted = 0): void {
    const total = this.totalBytes;
    const unreachable = Math.max(wanted, total - (this.buildingSince ?? total));
    const live = this.countReachable() + this.storedBytes + unreachable;
    this.garbageBytes = Math.max(this.garbageBytes, total - live);
  }
}

/**
 * A step is priced by what it costs Redis. Some work, such as matching a pattern, takes us ten times as long as the
 * same steps of a plain loop do. So steps also stand for real time, which is what ends an endless loop of such work.
 */
const STEPS_PER_SECOND = 200_000_000;
const LEAST_SECONDS = 10;
const STEPS_BETWEEN_CLOCK_READINGS = 1_000_000;

/** A run's steps beyond those in hand. It gives them out in portions, and reads the clock between two. */
class StepReserve {
  /** Real time that has a limit of its own. */
  excusedMillis = 0;
  private steps: number;
  private readonly seconds: number;
  /** Set at the second portion, so that a short script never reads the clock. */
  private deadline: number | undefined = undefined;

  constructor(steps: number) {
    this.steps = steps;
    this.seconds = Math.max(LEAST_SECONDS, Math.ceil(steps / STEPS_PER_SECOND));
  }

  takePortion(): number {
    const portion = Math.min(this.steps, STEPS_BETWEEN_CLOCK_READINGS);
    this.steps -= portion;
    return portion;
  }

  /** Pays for the steps that were spent beyond the last portion, and gives the next. */
  refill(debt: number): number {
    if (debt > this.steps) throw new LimitError('steps');
    const now = stopwatch.now() - this.excusedMillis;
    this.deadline ??= now + this.seconds * 1000;
    if (now > this.deadline) throw new LimitError('steps', `, which allows ${this.seconds} seconds`);
    this.steps -= debt;
    return this.takePortion();
  }
}

/** What the running script has left. Scripts run to their end synchronously, so one record serves them all. */
export const budget = {
  limits: DEFAULT_LIMITS,
  /** Those in hand. */
  steps: 0,
  reserve: new StepReserve(Infinity),
  memory: new MemoryMeter(Infinity, () => 0),
};

export function allowSteps(steps: number): void {
  budget.reserve = new StepReserve(steps);
  budget.steps = budget.reserve.takePortion();
}

export function spend(steps: number): void {
  budget.steps -= steps;
  if (budget.steps < 0) budget.steps = budget.reserve.refill(-budget.steps);
}

/** Call before allocating, so that a giant request is refused and never attempted. */
export function allocate(bytes: number): void {
  const { memory } = budget;
  memory.allowance -= bytes;
  if (memory.allowance < 0) memory.check(bytes);
}

/** Runs a function whose result takes all that it allocates, such as a decoder. */
export function building<T>(build: () => T): T {
  const { memory } = budget;
  const outer = memory.buildingSince;
  memory.buildingSince ??= memory.totalBytes;
  try {
    return build();
  } finally {
    memory.buildingSince = outer;
  }
}

/** For a library function that recurses. It must stop short of the stack's end, where V8 may abort and not throw. */
export function checkDepth(depth: number): void {
  if (depth > budget.limits.nesting * LIBRARY_LEVELS_PER_NESTING) throw new LimitError('nesting');
}

/** Making a table or a function, and collecting it later, takes as long as this many operators, besides its bytes. */
export const STEPS_PER_OBJECT = 25;

/** Telling whether two strings are the same takes Lua no time at all, and JavaScript a pass over both. */
export const BYTES_MATCHED_PER_STEP = 256;

/** Estimates of what each thing takes on the JavaScript heap. */
export const SIZES = { slot: 16, string: 24, table: 112, closure: 96, coroutine: 1024 } as const;

/** Accounts for a string that has just been built from parts already paid for. */
export function allocated(text: string): string {
  allocate(SIZES.string + text.length);
  return text;
}

/** Accounts for a part of a longer string, and copies it so that it does not keep the rest alive. */
export function extracted(part: Bytes): Bytes {
  return detach(allocated(part));
}

/** Millions of short parts would take many times the memory of the string that they make. */
const MOST_LOOSE_PARTS = 4096;

/** Builds a string from parts, paying for each as it comes. */
export class TextBuilder {
  private readonly joined: string[] = [];
  private parts: string[] = [];
  private bytes = 0;

  add(part: string): void {
    allocate(SIZES.slot + part.length);
    if (part === '') return;
    // The meter takes these parts for garbage, as the script cannot reach them.
    this.bytes += part.length;
    if (this.bytes > budget.limits.memory) throw new LimitError('memory');
    if (this.parts.push(part) < MOST_LOOSE_PARTS) return;
    this.joined.push(this.parts.join(''));
    this.parts = [];
  }

  finish(): string {
    ensureRoom(this.bytes);
    return (this.joined.length === 0 ? this.parts : this.joined.concat(this.parts)).join('');
  }
}
