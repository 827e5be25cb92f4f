const MS_BETWEEN_REDRAWS = 50;

/** Shows progress on stderr: one line rewritten at a terminal, and a line now and then anywhere else. */
export class ProgressLine {
  private readonly msBetweenLines: number;
  private quietUntil: number;

  /** A run shorter than `quietMs` shows nothing. */
  constructor({ quietMs, msBetweenLines }: { quietMs: number; msBetweenLines: number }) {
    this.msBetweenLines = msBetweenLines;
    this.quietUntil = performance.now() + quietMs;
    // A terminal or reader that has gone must not end the run before it has cleaned up.
    process.stderr.on('error', () => {});
  }

  show(text: string): void {
    if (performance.now() < this.quietUntil) return;
    const { isTTY, columns } = process.stderr;
    this.quietUntil = performance.now() + (isTTY ? MS_BETWEEN_REDRAWS : this.msBetweenLines);
    this.clear();
    process.stderr.write(isTTY ? text.slice(0, columns - 1) : `${text}\n`);
  }

  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
