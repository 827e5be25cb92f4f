import type { TraceEvent } from './events.js';
import { sentenceFor } from './sentences.js';
import type { View } from './views/types.js';

/** One thing that happened. It is plain data, so it can be kept, cloned or sent to another thread. */
export interface Step {
  event: TraceEvent;
  /** What happened and why. For a reply, the reply as redis-cli prints it, which may take several lines. */
  sentence: string;
  /** The engine as it stood then. */
  view: View;
}

export interface Steps {
  steps: Step[];
  /** How many more there were, past the limit. */
  omitted: number;
}

const SPARE_STEPS = 4;

/** Keeps the first `limit` steps since it was last emptied, and only counts the rest. */
export class StepLog {
  /** While true, the engine's steps are neither kept nor counted. */
  isMuted = false;
  steps: Step[] = [];
  omitted = 0;
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Whether to make the step that has just happened. A few that `matter` are kept even past the limit. */
  admit(matters = false): boolean {
    if (this.isMuted) return false;
    if (this.steps.length < this.limit + (matters ? SPARE_STEPS : 0)) return true;
    this.omitted++;
    return false;
  }

  add(event: TraceEvent, view: View): void {
    this.steps.push({ event, sentence: sentenceFor(event, view.dict.entryName), view });
  }

  take(): Steps {
    const { steps, omitted } = this;
    this.steps = [];
    this.omitted = 0;
    return { steps, omitted };
  }
}
