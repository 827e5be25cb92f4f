export const ENDS = ['left', 'right'] as const;

/** The letter that stands for an end in the names of commands and events. */
export const INITIAL = { left: 'l', right: 'r' } as const;

export const END_NAME = { left: 'head', right: 'tail' } as const;

/** An index that may count back from the end, as one from the start; undefined if there is no such element. */
export function resolveIndex(index: number, size: number): number | undefined {
  const resolved = index < 0 ? size + index : index;
  return resolved >= 0 && resolved < size ? resolved : undefined;
}

/** An inclusive range whose bounds may count back from the end, clipped to the list and with `end` left out. */
export function resolveRange(first: number, last: number, size: number): { start: number; end: number } {
  const start = Math.max(first < 0 ? size + first : first, 0);
  const end = Math.min((last < 0 ? size + last : last) + 1, size);
  return start < end ? { start, end } : { start: 0, end: 0 };
}
