import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';

const WIDEST = 100;
const PIPED_WIDTH = 80;

/** Breaks each line at spaces to fit the terminal. Later lines are indented as far as `lead` is long. */
export function wrapped(text: string, lead = ''): string {
  const width = Math.max(20, Math.min(process.stdout.columns || PIPED_WIDTH, WIDEST) - lead.length - 1);
  const lines = text.split('\n').flatMap((line) => line.match(new RegExp(`.{1,${width}}(?: |$)|\\S+ ?`, 'g')) ?? ['']);
  return lines.map((line, i) => (i === 0 ? lead : ' '.repeat(lead.length)) + line.trimEnd()).join('\n');
}

/** The keys that are pressed at a terminal, one at a time. */
export class Keyboard {
  private readonly presses: AsyncIterator<unknown[]>;

  constructor() {
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true);
    this.presses = on(process.stdin, 'keypress');
  }

  /** Shows `hint` until a key is pressed, and returns the key's name. Ctrl-C, Ctrl-D and Escape are all `q`. */
  async press(hint: string): Promise<string> {
    process.stdout.write(hint);
    const { value } = await this.presses.next();
    const { name = '', ctrl } = value[1] as Key;
    process.stdout.cursorTo(0);
    process.stdout.clearLine(0);
    return name === 'escape' || (ctrl && (name === 'c' || name === 'd')) ? 'q' : name;
  }

  close(): void {
    process.stdin.setRawMode(false);
    process.stdin.pause();
  }
}
