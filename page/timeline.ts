import type { Step, Turn, View } from './lab-types.js';
import type { Moment } from './link.js';

/** A step, with the line that it came from and its place among all that line's steps. */
export interface Frame extends Step {
  readonly turn: number;
  readonly index: number;
}

/** The steps of all lines, end to end. Position 0 is before the first, and position n shows the nth. */
export class Timeline {
  readonly lines: readonly string[];
  readonly frames: Frame[] = [];
  private readonly start: View;
  private readonly ends = [0];

  constructor(start: View, turns: readonly Turn[], isShown: (turn: number, step: Step) => boolean) {
    this.start = start;
    this.lines = turns.map(({ line }) => line);
    for (const [turn, { steps }] of turns.entries()) {
      for (const [index, step] of steps.entries()) if (isShown(turn, step)) this.frames.push({ ...step, turn, index });
      this.ends.push(this.frames.length);
    }
  }

  /** The position at which the first `count` lines are done. */
  after(count: number): number {
    return this.ends[Math.min(count, this.lines.length)];
  }

  /** The frames of a line that have been reached at a position. */
  framesOf(turn: number, position: number): Frame[] {
    return this.frames.slice(this.after(turn), Math.min(position, this.after(turn + 1)));
  }

  frameAt(position: number): Frame | undefined {
    return this.frames[position - 1];
  }

  viewAt(position: number): View {
    return this.frameAt(position)?.view ?? this.start;
  }

  momentAt(position: number): Moment {
    const frame = this.frameAt(position);
    if (!frame) return { done: 0, step: 0 };
    const isLast = position === this.after(frame.turn + 1);
    return isLast ? { done: frame.turn + 1, step: 0 } : { done: frame.turn, step: frame.index + 1 };
  }

  positionOf({ done, step }: Moment): number {
    return this.after(done) + this.framesOf(done, Infinity).filter(({ index }) => index < step).length;
  }
}
