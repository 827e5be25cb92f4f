import type { TraceEvent } from '../events.js';

/** A part of the view. */
export type Panel = 'tables' | 'cursor' | 'deadlines' | 'lazy-free' | 'eviction' | 'slots';

/** One prediction: read `text`, run `setup`, ask `question`, run `lines` step by step, then give the answer. */
export interface Stage {
  readonly text: string;
  /** Lines that set the scene. Only their replies and the view after them matter. */
  readonly setup: readonly string[];
  readonly question: string;
  readonly choices: readonly string[];
  readonly lines: readonly string[];
  /** One of `choices`. */
  readonly answer: string;
  readonly explanation: string;
}

export interface Lesson {
  /** One lower-case word, or several with hyphens. */
  readonly name: string;
  readonly title: string;
  /** All its stages run in order in one lab with this seed. */
  readonly seed: number;
  readonly panels: readonly Panel[];
  /** The kinds of step that would only distract from it. */
  readonly hides?: readonly TraceEvent['kind'][];
  readonly stages: readonly Stage[];
  /** What to remember. */
  readonly takeaway: string;
  /** The files that do what the lesson shows, from the root of the repository; the main one first. */
  readonly sources: readonly string[];
}
