import type { Hint } from './lab-types.js';

export interface Advice {
  /** The command that has been typed in full. */
  readonly command: Hint | undefined;
  /** The longer names that the text is the start of, shortest first. */
  readonly completions: readonly string[];
}

export function adviceFor(text: string, hints: readonly Hint[]): Advice {
  const typed = text.trimStart().replace(/\s+/g, ' ').toLowerCase();
  const shortestFirst = hints.toSorted((a, b) => a.name.length - b.name.length);
  return {
    command: shortestFirst.findLast(({ name }) => `${typed} `.startsWith(`${name.toLowerCase()} `)),
    completions: shortestFirst
      .map(({ name }) => name)
      .filter((name) => typed !== '' && name.length > typed.length && name.toLowerCase().startsWith(typed)),
  };
}
