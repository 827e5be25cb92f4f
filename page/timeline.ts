import type { Step, Turn, View } from '../src/lab/index.js';

/** A step, and the line that it came from. */
export interface Frame extends Step {
  readonly turn: number;
}

/** The steps of all lines, end to end. Position 0 is before the first, and position n shows the nth. */
export class Timeline {
  readonly turns: readonly Turn[];
  readonly frames: readonly Frame[];
  private readonly start: View;
  private readonly ends = [0];

  constructor(start: View, turns: readonly Turn[]) {
    this.start = start;
    this.turns = turns;
    this.frames = turns.flatMap(({ steps }, turn) => steps.map((step) => ({ ...step, turn })));
    for (const { steps } of turns) this.ends.push(this.ends.at(-1)! + steps.length);
  }

  /** The position at which the first `count` lines are done. */
  after(count: number): number {
    return this.ends[Math.min(count, this.turns.length)];
  }

  frameAt(position: number): Frame | undefined {
    return this.frames[position - 1];
  }

  viewAt(position: number): View {
    return this.frameAt(position)?.view ?? this.start;
  }
}
