import { Hook } from '../src/base/hook.js';
import type { Hint } from '../src/lab/index.js';
import { fittingBookmark, lessonNamed, linesUpTo } from './lesson-lines.js';
import type { Bookmark, Replay } from './link.js';
import { type Outcome, Runner } from './runner.js';
import { Timeline } from './timeline.js';

export const FIRST_SEED = 1;

/** A picture that has been asked for, with the way to find its step once the engine has run. */
interface Goal extends Omit<Replay, 'step'> {
  readonly position: (timeline: Timeline) => number;
}

const atEnd = (timeline: Timeline): number => timeline.frames.length;

/** What the page shows, and everything that a user can do to it. */
export class Session {
  readonly changed = new Hook<[]>();
  replay: Replay = { seed: FIRST_SEED, lines: [], step: 0 };
  timeline: Timeline | undefined;
  hints: readonly Hint[] = [];
  /** Every line that the user has entered, in any lesson, and even if it was stopped. */
  readonly history: string[] = [];
  message: string | undefined;
  isPlaying = false;
  /** Whether a typed line waits at its first step, or shows its result at once. */
  stepsThrough = false;
  private goal: Goal | undefined;
  private readonly runner = new Runner((outcome, failure) => this.arrive(outcome, failure));

  get isBusy(): boolean {
    return this.goal !== undefined;
  }

  open(replay: Replay): void {
    this.seek({ ...replay, lesson: fittingBookmark(replay), position: () => replay.step });
  }

  startAfresh(seed: number): void {
    this.seek({ seed, lines: [], position: atEnd });
  }

  /** Drops any lines of the user's own, which could make the lesson's answers untrue. */
  turnTo(lesson: Bookmark): void {
    const beforeQuestion = linesUpTo({ ...lesson, prediction: undefined }).length;
    this.seek({
      seed: lessonNamed(lesson.name)!.seed,
      lines: linesUpTo(lesson),
      lesson,
      position: (timeline) => timeline.after(beforeQuestion),
    });
  }

  enter(...typed: string[]): void {
    const { seed, lines, lesson } = this.goal ?? this.replay;
    const position = this.stepsThrough ? (timeline: Timeline) => timeline.after(lines.length) + 1 : atEnd;
    for (const line of typed) if (line !== this.history.at(-1)) this.history.push(line);
    this.seek({ seed, lines: [...lines, ...typed], lesson, position });
  }

  stop(): void {
    this.runner.stop('you asked');
  }

  goTo(position: number, keepsPlaying = false): void {
    const last = this.timeline?.frames.length ?? 0;
    const step = Math.max(0, Math.min(position, last));
    this.update({ replay: { ...this.replay, step }, isPlaying: keepsPlaying && step < last });
  }

  update(changes: Partial<Pick<Session, 'replay' | 'message' | 'isPlaying' | 'stepsThrough'>>): void {
    Object.assign(this, changes);
    this.changed.emit();
  }

  private seek(goal: Goal): void {
    this.goal = goal;
    this.update({ message: undefined, isPlaying: false });
    this.runner.run(goal.seed, goal.lines);
  }

  private arrive(outcome: Outcome | undefined, failure?: string): void {
    const { seed, lesson, position } = this.goal!;
    this.goal = undefined;
    if (outcome) {
      const replay = { seed, lines: outcome.turns.map(({ line }) => line), step: 0, lesson };
      this.replay = { ...replay, lesson: fittingBookmark(replay) };
      this.hints = outcome.hints;
      this.timeline = new Timeline(outcome.start, outcome.turns);
      this.goTo(position(this.timeline));
    }
    if (failure) this.update({ message: failure });
  }
}
