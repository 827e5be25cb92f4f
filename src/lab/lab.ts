import { checkOptions } from '../api/inputs.js';
import { bytesFromText } from '../base/bytes.js';
import { chooseSeed } from '../base/random.js';
import { commandTable } from '../commands/index.js';
import { splitArguments } from '../protocol/inline.js';
import { actions, runAction } from './actions/index.js';
import type { Steps } from './step-log.js';
import type { View } from './views/types.js';
import { counted } from './wording.js';
import { Mistake, Workbench } from './workbench.js';

export interface LabOptions {
  /** The same seed and lines always give the same steps. Random by default; see `lab.seed`. */
  seed?: number;
}

/** What one line did. Its last step shows how things now stand. */
export interface Turn extends Steps {
  line: string;
}

export interface Hint {
  /** `SET`, `OBJECT ENCODING` or `.advance`. */
  name: string;
  usage: string;
  summary: string;
}

/** An engine's own step shows it in the middle of its work, so a turn never ends on one. */
function closingWords({ steps, omitted }: Steps): string | undefined {
  if (omitted > 0) return `${counted(omitted, 'further step')} went unrecorded.`;
  const last = steps.at(-1)?.event;
  return last === undefined || 'text' in last ? undefined : 'The engine is idle again.';
}

/** A traced engine with a clock of its own, driven by lines of text. */
export class Lab {
  readonly seed: number;
  private readonly bench: Workbench;

  /** @internal */
  constructor(options: LabOptions) {
    checkOptions(options, ['seed']);
    this.seed = chooseSeed(options.seed);
    this.bench = new Workbench(this.seed);
  }

  /** Runs a Redis command as typed into redis-cli, or an action such as `.advance 5s`. A bad line gives a `mistake`. */
  run(line: string): Turn {
    if (typeof line !== 'string') throw new TypeError(`A line must be a string, not ${typeof line}`);
    try {
      const note = this.carryOut(line);
      if (note !== undefined) this.bench.say({ kind: 'note', text: note });
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      this.bench.say({ kind: 'mistake', text: error.message });
    }
    const closing = closingWords(this.bench.log);
    if (closing !== undefined) this.bench.say({ kind: 'note', text: closing });
    return { line, ...this.bench.log.take() };
  }

  /** The engine as it stands now. */
  view(): View {
    return this.bench.watcher.view();
  }

  private carryOut(line: string): string | undefined {
    const words = splitArguments(bytesFromText(line.trim()));
    if (words === undefined) throw new Mistake('A quote is left open, or text follows a closing one.');
    if (words.length === 0) return undefined;
    if (words[0].startsWith('.')) return runAction(this.bench, words);
    if (this.bench.send(words) !== undefined) return undefined;
    return 'The client now waits. Use .advance to pass time, or .client to be another.';
  }
}

export function createLab(options: LabOptions = {}): Lab {
  return new Lab(options);
}

/** Everything that a line can start with: the actions, then the commands. */
export function labHints(): Hint[] {
  const commands = commandTable().all.filter(({ run }) => run !== undefined);
  return [
    ...actions.map(({ name, usage, summary }) => ({ name, usage, summary })),
    ...commands.map(({ name, spec: { usage, summary } }) => ({
      name: name.replace('|', ' ').toUpperCase(),
      usage,
      summary,
    })),
  ];
}
