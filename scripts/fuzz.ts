// Plays random commands on the engine and on Redis until they differ. See docs/conformance.md.

import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError } from 'commander';
import { checkProfileName, type ProfileName } from '../src/profiles/names.js';
import { type FuzzResult, fuzz } from '../test/fuzz/fuzz.js';

const PROGRESS_EVERY = 250_000;

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const { profile, family, commands, seed, verbose } = new Command('fuzz')
  .option('--profile <name>', 'compare this profile with its own server', (name) => checkProfileName(name))
  .option('--family <names...>', 'only these grammars of test/fuzz/grammars')
  .option('--commands <count>', 'how many commands must agree', wholeNumber, 5_000_000)
  .option('--seed <number>', 'repeats an earlier run', wholeNumber, randomInt(1e6))
  .option('--verbose', 'show the differences that are set aside')
  .parse()
  .opts<{ profile?: ProfileName; family?: string[]; commands: number; seed: number; verbose?: true }>();

// A signal alone would skip the exit handler that stops Redis.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const started = performance.now();
let nextProgress = PROGRESS_EVERY;

function summary(result: FuzzResult): string {
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const setAside = `${result.indeterminate} more set aside as decided by chance or timing`;
  return `Seed ${seed}: ${result.commands} commands agreed in ${seconds} s (${result.sequences} sequences; ${setAside}).`;
}

function onProgress(result: FuzzResult): void {
  if (result.commands < nextProgress || result.commands >= commands) return;
  nextProgress += PROGRESS_EVERY;
  console.log(summary(result));
}

const result = await fuzz({
  profile,
  families: family,
  commands,
  seed,
  onProgress,
  onSetAside: verbose && console.log,
});
console.log(result.failure ? `Seed ${seed} found a difference:\n\n${result.failure}` : summary(result));
process.exitCode = result.failure ? 1 : 0;
