import { Command, InvalidArgumentError, Option } from 'commander';
import type { ExperimentParameter, Value } from '../lab/experiments/parameters.js';
import { type ExperimentFormat, FORMATS } from '../lab/experiments/render.js';
import { listExperiments } from '../lab/experiments/run.js';
import { wholeNumber } from './options.js';

/** Beside these come the seed and the experiment's own parameters. */
export interface ExperimentFlags {
  redis?: string;
  format: ExperimentFormat;
  plots?: string;
  progress: boolean;
}

/** Such as `0.5`, `1e6`, `250k`, `4M` or `10%`. */
function readNumber(text: string): number {
  const decimal = text.trim().replace(/k$/i, 'e3').replace(/m$/i, 'e6').replace(/%$/, 'e-2');
  return decimal === '' ? Number.NaN : Number(decimal);
}

const readWord = (text: string): string => text.trim().toLowerCase();

/** Reads a value of the same kind as `example`. */
function readLike(example: Value, text: string): unknown {
  if (typeof example === 'string') return text;
  if (typeof example === 'number') return readNumber(text);
  return text.split(',').map((item) => (typeof example[0] === 'number' ? readNumber(item) : readWord(item)));
}

function optionFor(name: string, parameter: ExperimentParameter): Option {
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const kind = Array.isArray(parameter.default) ? 'list' : typeof parameter.default === 'number' ? 'n' : 'text';
  return new Option(`--${flag} <${kind}>`, `${parameter.summary}: ${parameter.expected}`)
    .default(parameter.default, String(parameter.default))
    .argParser((text) => {
      const value = readLike(parameter.default, text);
      if (parameter.accepts(value)) return value;
      throw new InvalidArgumentError(`Expected ${parameter.expected}.`);
    });
}

function readFormat(text: string): ExperimentFormat {
  const format = FORMATS.find((name) => name === readWord(text));
  if (format) return format;
  throw new InvalidArgumentError(`Expected one of ${FORMATS.join(', ')}.`);
}

export function experimentCommand(): Command {
  const experiments = listExperiments();
  const command = new Command('experiment')
    .description('measure rehashing, cursors, blocking or expiry, beside a real Redis if you name one')
    .usage('[--list | NAME [options]]')
    .option('--list', 'list the experiments')
    .on('option:list', () => {
      for (const { name, summary } of experiments) console.log(`${name.padEnd(10)}${summary}`);
      process.exit();
    });
  for (const { name, summary, parameters } of experiments) {
    const subcommand = command.command(name).description(summary);
    for (const entry of Object.entries(parameters)) subcommand.addOption(optionFor(...entry));
    subcommand
      .option('--seed <n>', "repeat the engine's counts of an earlier run", wholeNumber(0, 2 ** 32 - 1))
      .option('--redis <url>', 'also run on this empty database: redis://[[user]:password@]host[:port][/db]')
      .option('--format <format>', `how to print the result: ${FORMATS.join(', ')}`, readFormat, 'table')
      .option('--plots <folder>', 'write SVG plots there')
      .option('--no-progress', 'show no progress')
      .addHelpText('after', '\nA password can also be given in REDISCLI_AUTH.')
      .action(async (flags: ExperimentFlags) => {
        // Loaded late, so that the other commands start without TLS.
        const { runFromFlags } = await import('./experiment-run.js');
        await runFromFlags(name, flags);
      });
  }
  return command;
}
