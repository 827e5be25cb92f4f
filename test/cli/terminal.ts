import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from './keyspace.js';

/** The pseudo-terminal comes from util-linux's `script`. */
export const hasTerminal = process.platform === 'linux';

/** What is left on a screen, given the one way that the command line rubs text out. */
function screenOf(output: string): string {
  const [first, ...rest] = output.replaceAll('\r', '').split(/(?:\x1b\[(\d+)A)?\x1b\[1G\x1b\[0J/);
  let screen = first;
  for (let i = 0; i < rest.length; i += 2) {
    const kept = screen.split('\n').slice(0, -1 - Number(rest[i] ?? 0));
    screen = [...kept, rest[i + 1]].join('\n');
  }
  return screen;
}

/**
 * Runs the command line in a terminal of 80 columns. Each time that it waits, it gets the next of `keys`, and the last
 * one again when they run out. `waits` holds the screen as it was each time.
 */
export async function inTerminal(words: string[], keys: string[]) {
  const command = `stty cols 80 rows 40; "${process.execPath}" ${[...CLI, ...words].join(' ')}`;
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], { timeout: 100_000 });
  const waits: string[] = [];
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    if (!output.endsWith('q: quit]')) return;
    child.stdin.write(keys[waits.length] ?? keys.at(-1));
    waits.push(screenOf(output));
  });
  const [status] = await once(child, 'close');
  return { status, waits, screen: screenOf(output) };
}
