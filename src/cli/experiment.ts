import { mkdir, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { anyReply, TEXT_VIEW } from '../api/decode.js';
import { bytesFromText } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import type { ExperimentParameter } from '../lab/experiments/parameters.js';
import type { ExperimentConnection } from '../lab/experiments/redis-target.js';
import { type ExperimentFormat, FORMATS, formatExperiment, plotExperiment } from '../lab/experiments/render.js';
import type { ExperimentName } from '../lab/experiments/result.js';
import { listExperiments, runExperiment } from '../lab/experiments/run.js';
import { formatText } from '../protocol/format.js';
import { ProgressLine } from './experiment-progress.js';
import { wholeNumber } from './options.js';
import { RedisConnection } from './redis-connection.js';
import { parseRedisUrl, type RedisAddress } from './redis-url.js';

interface CommandOptions {
  redis?: string;
  format: ExperimentFormat;
  plots?: string;
  quiet?: boolean;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Such as `0.5`, `1e6`, `250k` or `4M`. */
function readNumber(text: string): number {
  const decimal = text.trim().replace(/k$/i, 'e3').replace(/m$/i, 'e6');
  return decimal === '' ? Number.NaN : Number(decimal);
}

function optionFor(name: string, parameter: ExperimentParameter): Option {
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const kind = Array.isArray(parameter.default) ? 'list' : typeof parameter.default === 'number' ? 'n' : 'text';
  return new Option(`--${flag} <${kind}>`, `${parameter.summary}: ${parameter.expected}`)
    .default(parameter.default, String(parameter.default))
    .argParser((text) => {
      const value = { text, n: readNumber(text), list: text.split(',').map(readNumber) }[kind];
      if (parameter.accepts(value)) return value;
      throw new InvalidArgumentError(`Expected ${parameter.expected}.`);
    });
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
      .option('--redis <url>', 'also run on this empty database, such as redis://127.0.0.1:6379/9')
      .addOption(new Option('--format <format>', 'how to print the result').choices(FORMATS).default('table'))
      .option('--plots <folder>', 'write SVG plots there')
      .option('--quiet', 'show no progress')
      .action((options: CommandOptions) => run(name, options));
  }
  return command;
}

async function connect(address: RedisAddress): Promise<ExperimentConnection> {
  const connection = await RedisConnection.open(address);
  return {
    async call(...argv) {
      const [answer] = await connection.run([argv.map(bytesFromText)]);
      if (answer instanceof ReplyError) throw answer;
      return anyReply(answer, TEXT_VIEW, 2);
    },
    disconnect: () => connection.close(),
  };
}

/** Turns Ctrl-C into a request to stop, so that a real server is cleaned up first. Its reason is the exit status. */
function stopOnSignals(line: ProgressLine): AbortSignal {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      line.clear();
      console.error("Stopping, once the experiment's keys are removed from the server");
      controller.abort(128 + constants.signals[signal]);
    });
  }
  return controller.signal;
}

async function run(name: ExperimentName, { redis, format, plots, quiet, ...given }: CommandOptions): Promise<void> {
  const address = redis === undefined ? undefined : parseRedisUrl(redis);
  // A folder that cannot be made should fail now, not after a long run.
  if (plots !== undefined) await mkdir(plots, { recursive: true });
  const line = new ProgressLine();
  const signal = address && stopOnSignals(line);
  try {
    const onProgress = quiet ? undefined : line.show;
    const options = { ...given, redis: address && (() => connect(address)), onProgress, signal };
    const result = await runExperiment(name, options).finally(() => line.clear());
    for (const [plot, svg] of Object.entries(plots === undefined ? {} : await plotExperiment(result))) {
      await writeFile(join(plots!, `${plot}.svg`), svg);
    }
    process.stdout.write(await formatExperiment(result, format));
    if (format === 'csv') for (const note of result.notes) console.error(formatText(bytesFromText(note)));
  } catch (error) {
    if (!signal?.aborted || error !== signal.reason) throw error;
    process.exitCode = signal.reason;
  }
}
