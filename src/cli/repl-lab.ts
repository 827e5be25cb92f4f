import { createInterface } from 'node:readline';
import { createLab } from '../lab/lab.js';
import { draw, panelsFor } from './explain-drawing.js';
import { stepText } from './explain-script.js';

export const LEAVE = /^(?:quit|exit)$/i;

/** The lab that the lessons run in, for lines of one's own. */
export async function labRepl(seed: number | undefined): Promise<void> {
  const lab = createLab({ seed });
  const output = process.stdin.isTTY ? process.stdout : undefined;
  const lines = createInterface({ input: process.stdin, output, prompt: 'lab> ' });
  if (output) console.log(`Seed ${lab.seed}. Type Redis commands, or .help for the lab's own actions.`);
  let shown = '';
  lines.prompt();
  for await (const line of lines) {
    if (LEAVE.test(line.trim())) break;
    for (const step of lab.run(line).steps) console.log(stepText(step));
    const view = lab.view();
    const picture = draw(view, panelsFor(view));
    if (picture !== shown) console.log(`\n${picture}\n`);
    shown = picture;
    lines.prompt();
  }
  lines.close();
}
