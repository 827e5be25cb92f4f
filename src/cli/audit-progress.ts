import { counted, number } from '../maintenance/audit/wording.js';
import type { Source } from '../maintenance/targets/source.js';

const CLEAR_LINE = '\r\x1b[K';

/** Progress on stderr: one line that is rewritten on a terminal, and a line now and then in a log. */
export class Progress {
  private readonly total: number | undefined;
  private nextAt = 0;

  /** @param isWhole Whether every key is audited, so that DBSIZE tells how many to expect. */
  static async start(source: Source, isWhole: boolean): Promise<Progress> {
    if (!isWhole) return new Progress(undefined);
    // A master that is down is for the audit to wait for and report.
    const sizes = await Promise.all((await source.links()).map((link) => link.run([['DBSIZE']]).catch(() => [null])));
    const counts = sizes.flat();
    return new Progress(
      counts.every((size) => typeof size === 'number') ? counts.reduce((a, b) => a + b, 0) : undefined,
    );
  }

  private constructor(total: number | undefined) {
    this.total = total;
  }

  update(keys: number): void {
    if (performance.now() < this.nextAt) return;
    const { isTTY } = process.stderr;
    this.nextAt = performance.now() + (isTTY ? 100 : 5000);
    const line = `Audited ${this.total ? `${number(keys)} of about ` : ''}${counted(this.total || keys, 'key')}`;
    process.stderr.write(isTTY ? CLEAR_LINE + line : `${line}\n`);
  }

  end(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}
