import type { Bytes } from '../../base/bytes.js';
import { label } from '../labels.js';
import { figure } from '../wording.js';
import { Mistake, type Workbench } from '../workbench.js';

/** A line that starts with a dot, and does what no Redis command can. */
export interface Action {
  /** With its dot. */
  readonly name: string;
  readonly usage: string;
  readonly summary: string;
  /** The fewest and the most arguments. */
  readonly takes: readonly [number, number];
  /** Returns a sentence on what it did, unless a reply says it all. */
  run(bench: Workbench, words: Bytes[]): string | undefined;
}

export function readNumber(word: Bytes, least: number, most: number): number {
  const value = /^\d+$/.test(word) ? Number(word) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new Mistake(`Expected a whole number from ${least} to ${figure(most)}, not "${label(word)}".`);
}
