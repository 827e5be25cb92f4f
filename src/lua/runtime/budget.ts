/** What one run of a script may use. Passing any limit ends the run with an error that `pcall` cannot catch. */
export interface Limits {
  /** Work: about one step for each operator, variable or pattern character evaluated. */
  readonly steps: number;
  /** Bytes allocated for strings, tables and functions during the run, whether or not they are still in use. */
  readonly memory: number;
  /** Lua calls in progress at once. */
  readonly callDepth: number;
  /** Levels of nesting in source text, and of calls made through `pcall`, metamethods or library callbacks. */
  readonly nesting: number;
  /** Real milliseconds that the host spends on the script's behalf, in work that it cannot count in steps. */
  readonly commandTime: number;
}

/** The two depths are Lua's own. */
export const DEFAULT_LIMITS: Limits = {
  steps: 500_000_000,
  memory: 512 * 2 ** 20,
  callDepth: 20_000,
  nesting: 200,
  commandTime: 5000,
};

/** A level of a pattern or of data takes much less of JavaScript's stack than a nested call does. */
const LIBRARY_LEVELS_PER_NESTING = 5;

/** Not a Lua error, so nothing in a script can catch it. */
export class LimitError extends Error {
  readonly limit: keyof Limits;

  constructor(limit: keyof Limits) {
    super(`Script exceeded its ${limit} limit of ${budget.limits[limit]}`);
    this.limit = limit;
  }
}

/** What the running script has left. Scripts run to their end synchronously, so one record serves them all. */
export const budget = { limits: DEFAULT_LIMITS, steps: Infinity, memory: Infinity };

export function spend(steps: number): void {
  budget.steps -= steps;
  if (budget.steps < 0) throw new LimitError('steps');
}

/** Call before allocating, so that a giant request is refused and never attempted. */
export function allocate(bytes: number): void {
  budget.memory -= bytes;
  if (budget.memory < 0) throw new LimitError('memory');
}

/** For a library function that recurses. It must stop short of the stack's end, where V8 may abort and not throw. */
export function checkDepth(depth: number): void {
  if (depth > budget.limits.nesting * LIBRARY_LEVELS_PER_NESTING) throw new LimitError('nesting');
}

/** Making a table or a function, and collecting it later, takes as long as this many operators. */
export const STEPS_PER_OBJECT = 25;

/** Estimates of what each thing takes on the JavaScript heap. */
export const SIZES = { slot: 16, string: 24, table: 112, closure: 96, coroutine: 1024, sourceByte: 128 } as const;

/** Accounts for a string that has just been built from parts already paid for. */
export function allocated(text: string): string {
  allocate(SIZES.string + text.length);
  return text;
}

/** Builds a string from parts, paying for each as it comes. */
export class TextBuilder {
  private readonly parts: string[] = [];

  add(part: string): void {
    allocate(SIZES.slot + part.length);
    this.parts.push(part);
  }

  finish(): string {
    return this.parts.join('');
  }
}
