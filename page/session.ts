import { Hook } from '../src/base/hook.js';
import type { Hint } from './lab-types.js';
import { fittingBookmark, lessonNamed, linesBeforeQuestion, linesUpTo, stepFilter } from './lesson-lines.js';
import type { Bookmark, Replay, Script } from './link.js';
import { type Outcome, Runner } from './runner.js';
import { Timeline } from './timeline.js';

export const FIRST_SEED = 1;

/** A picture that has been asked for, with the way to find its step once the engine has run. */
interface Goal extends Script {
  readonly position: (timeline: Timeline) => number;
}

const atEnd = (timeline: Timeline): number => timeline.frames.length;

/** What the page shows, and everything that a user can do to it. */
export class Session {
  readonly changed = new Hook<[]>();
  script: Script = { seed: FIRST_SEED, lines: [] };
  timeline: Timeline | undefined;
  position = 0;
  hints: readonly Hint[] = [];
  /** Every line that the user has entered or opened, in any lesson, and even if it was stopped. */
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

  get replay(): Replay {
    return { ...this.script, ...(this.timeline?.momentAt(this.position) ?? { done: 0, step: 0 }) };
  }

  open(replay: Replay): void {
    this.remember(replay.lines);
    this.seek({ ...replay, position: (timeline) => timeline.positionOf(replay) });
  }

  /** Runs the same lines under another seed. */
  reseed(seed: number): void {
    this.seek({ ...(this.goal ?? this.script), seed, position: atEnd });
  }

  startAfresh(seed: number): void {
    this.seek({ seed, lines: [], position: atEnd });
  }

  /** Drops any lines of the user's own, which could make the lesson's answers untrue. */
  turnTo(lesson: Bookmark): void {
    const position = (timeline: Timeline): number => {
      const question = timeline.after(linesBeforeQuestion(lesson));
      // A command's start gives nothing away, and shows what is about to run.
      return timeline.frameAt(question + 1)?.event.kind === 'command-started' ? question + 1 : question;
    };
    this.seek({ seed: lessonNamed(lesson.name)!.seed, lines: linesUpTo(lesson), lesson, position });
  }

  enter(...typed: string[]): void {
    const { seed, lines, lesson } = this.goal ?? this.script;
    const position = this.stepsThrough ? (timeline: Timeline) => timeline.after(lines.length) + 1 : atEnd;
    this.remember(typed);
    this.seek({ seed, lines: [...lines, ...typed], lesson, position });
  }

  stop(): void {
    this.runner.stop('you asked');
  }

  goTo(position: number, keepsPlaying = false): void {
    const last = this.timeline?.frames.length ?? 0;
    this.position = Math.max(0, Math.min(position, last));
    this.update({ isPlaying: keepsPlaying && this.position < last });
  }

  update(changes: Partial<Pick<Session, 'message' | 'isPlaying' | 'stepsThrough'>>): void {
    Object.assign(this, changes);
    this.changed.emit();
  }

  private remember(lines: readonly string[]): void {
    for (const line of lines) if (line !== this.history.at(-1)) this.history.push(line);
  }

  private seek(goal: Goal): void {
    this.goal = goal;
    this.update({ message: undefined, isPlaying: false });
    this.runner.run(goal.seed, goal.lines);
  }

  private arrive(outcome: Outcome | undefined, failure?: string): void {
    const goal = this.goal;
    this.goal = undefined;
    if (goal && outcome) {
      const lines = outcome.turns.map(({ line }) => line);
      this.script = { seed: goal.seed, lines, lesson: fittingBookmark({ ...goal, lines }) };
      this.hints = outcome.hints;
      this.timeline = new Timeline(outcome.start, outcome.turns, stepFilter(this.script.lesson));
      this.goTo(goal.position(this.timeline));
    }
    if (failure) this.update({ message: failure });
  }
}
