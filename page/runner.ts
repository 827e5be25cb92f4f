import workerCode from 'worker-code';
import { figure } from '../src/lab/wording.js';
import type { Hint, Turn, View } from './lab-types.js';
import { startsWith } from './lesson-lines.js';
import type { Answer, Request } from './worker.js';

const SECONDS_PER_LINE = 30;
/** Each step holds a view, so this bounds the page's memory. */
const MOST_STEPS = 10_000;
const LONGEST_QUOTE = 60;

const workerUrl = URL.createObjectURL(new Blob([workerCode], { type: 'text/javascript' }));

export interface Outcome {
  readonly start: View;
  readonly hints: readonly Hint[];
  readonly turns: Turn[];
}

/** Keeps a worker's engine in step with a list of lines, running only those that are new. */
export class Runner {
  private readonly settle: (outcome: Outcome | undefined, failure?: string) => void;
  private worker: Worker | undefined;
  private seed = 0;
  private lines: readonly string[] = [];
  private outcome: Outcome | undefined;
  private stepCount = 0;
  private watchdog: ReturnType<typeof setTimeout> | undefined;

  /** `settle` is called once every line has run, or one has failed; the outcome then ends before that line. */
  constructor(settle: Runner['settle']) {
    this.settle = settle;
  }

  run(seed: number, lines: readonly string[]): void {
    if (!this.worker || seed !== this.seed || !startsWith(lines, this.lines)) this.restart(seed);
    for (const line of lines.slice(this.lines.length)) this.send({ line });
    this.lines = lines;
    this.awaitRest();
  }

  stop(reason: string): void {
    const line = this.outcome && this.lines[this.outcome.turns.length];
    clearTimeout(this.watchdog);
    this.endWorker();
    if (line === undefined) this.settle(this.outcome, `The engine did not start: ${reason}.`);
    else this.settle(this.outcome, `“${shortened(line)}” was stopped, because ${reason}. What came before it is kept.`);
  }

  private restart(seed: number): void {
    this.endWorker();
    this.worker = new Worker(workerUrl);
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = ({ message }) => this.stop(`the engine failed (${message ?? 'no worker could be made'})`);
    this.seed = seed;
    this.lines = [];
    this.outcome = undefined;
    this.stepCount = 0;
    this.send({ seed });
  }

  private endWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private send(request: Request): void {
    this.worker!.postMessage(request);
  }

  private receive(answer: Answer): void {
    if ('start' in answer) {
      this.outcome = { ...answer, turns: [] };
    } else {
      // A blank line has no steps, but must not be free.
      this.stepCount += answer.steps.length || 1;
      if (this.stepCount > MOST_STEPS) return void this.stop(`the page keeps at most ${figure(MOST_STEPS)} steps`);
      this.outcome!.turns.push(answer);
    }
    this.awaitRest();
  }

  private awaitRest(): void {
    clearTimeout(this.watchdog);
    if (this.outcome?.turns.length === this.lines.length) this.settle(this.outcome);
    else this.watchdog = setTimeout(() => this.stop(`it ran for ${SECONDS_PER_LINE} seconds`), SECONDS_PER_LINE * 1000);
  }
}

function shortened(line: string): string {
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
}
