import { type Command, InvalidArgumentError } from 'commander';
import { createEngine, type Engine, type EngineOptions } from '../api/engine.js';

/** A commander parser for a whole number from `least` to `most`. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

/** Lets `command` take `--seed`, and any Redis parameter as `redis-server` does. */
export function withEngineOptions(command: Command): Command {
  return command
    .usage('[options] [--<redis config name> VALUE]...')
    .option('--seed <n>', 'repeat the key order and random picks of an earlier run', wholeNumber(0, 2 ** 32 - 1))
    .allowUnknownOption()
    .allowExcessArguments();
}

/** The engine that a command made by `withEngineOptions` was asked for. */
export function engineFor(command: Command): Engine {
  return createEngine(engineOptionsOf(command));
}

export function engineOptionsOf(command: Command): EngineOptions {
  return { seed: command.opts().seed, config: parseConfigArguments(command.args) };
}

/** Reads `--name value`, `--name several words` and `--name=value`. */
export function parseConfigArguments(words: readonly string[]): Record<string, string> {
  const parameters: { name: string; values: string[] }[] = [];
  for (const word of words) {
    const option = /^--([^=]+)(?:=(.*))?$/s.exec(word);
    if (option) parameters.push({ name: option[1].toLowerCase(), values: option[2] === undefined ? [] : [option[2]] });
    else if (parameters.length > 0) parameters.at(-1)!.values.push(word);
    else throw new Error(`unexpected '${word}': write Redis parameters as --name VALUE`);
  }
  const bare = parameters.find(({ values }) => values.length === 0);
  if (bare) throw new Error(`--${bare.name} needs a value`);
  return Object.fromEntries(parameters.map(({ name, values }) => [name, values.join(' ')]));
}
