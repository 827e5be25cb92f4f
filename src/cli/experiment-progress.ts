import type { ExperimentProgress } from '../lab/experiments/progress.js';

/** A run shorter than this shows nothing. It is also the time between lines in a log. */
const QUIET_MS = 1000;

/** Shows progress on stderr: one line rewritten at a terminal, and a line a second anywhere else. */
export class ProgressLine {
  private quietUntil = performance.now() + QUIET_MS;

  constructor() {
    // A terminal or reader that has gone must not end the run before it has cleaned up.
    process.stderr.on('error', () => {});
  }

  readonly show = ({ stage, activity, done }: ExperimentProgress): void => {
    if (performance.now() < this.quietUntil) return;
    const text = `${stage}: ${activity} ${Math.floor(done * 100)}%`;
    if (process.stderr.isTTY) {
      this.clear();
      process.stderr.write(text.slice(0, process.stderr.columns - 1));
    } else {
      process.stderr.write(`${text}\n`);
      this.quietUntil = performance.now() + QUIET_MS;
    }
  };

  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
