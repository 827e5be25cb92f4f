import { type Bytes, beforeNul, keyword } from '../base/bytes.js';
import { parseDouble } from '../base/doubles.js';
import { INT32_MAX, INT64_MAX, type Int64, narrow, parseInt64, UINT64_MAX } from '../base/integers.js';

/** Why a parameter cannot take a value, in Redis's words. */
export class InvalidValue extends Error {}

/** How one sort of parameter is read and printed. */
export interface Kind<V = unknown> {
  /** `current` is for a value that may be set a part at a time. Throws InvalidValue. */
  parse(text: Bytes, current: V): V;
  format(value: V): Bytes;
}

const UNITS: Readonly<Record<string, bigint>> = {
  '': 1n,
  b: 1n,
  k: 1000n,
  kb: 1024n,
  m: 1000n ** 2n,
  mb: 1024n ** 2n,
  g: 1000n ** 3n,
  gb: 1024n ** 3n,
};

/** A size such as `100mb`. As in Redis, too many digits saturate, and too large a unit wraps around. */
export function parseMemory(text: Bytes): Int64 | undefined {
  const parts = /^(\d{0,127})([kmg]?b?)$/.exec(keyword(text));
  if (!parts) return undefined;
  const amount = BigInt(parts[1]);
  return narrow(BigInt.asUintN(64, (amount > UINT64_MAX ? UINT64_MAX : amount) * UNITS[parts[2]]));
}

function bounded(parse: (text: Bytes) => Int64 | undefined, complaint: string, min: Int64, max: Int64): Kind<Int64> {
  return {
    parse(text) {
      const value = parse(text);
      if (value === undefined) throw new InvalidValue(complaint);
      if (value < min || value > max) throw new InvalidValue(`argument must be between ${min} and ${max} inclusive`);
      return value;
    },
    format: String,
  };
}

export function integer(min: Int64 = 0, max: Int64 = INT32_MAX): Kind<Int64> {
  return bounded(parseInt64, "argument couldn't be parsed into an integer", min, max);
}

export function memory(min: Int64 = 0, max: Int64 = INT64_MAX): Kind<Int64> {
  return bounded(parseMemory, 'argument must be a memory value', min, max);
}

export function float(min = -Number.MAX_VALUE, max = Number.MAX_VALUE): Kind<Int64> {
  return bounded(parseDouble, "argument couldn't be parsed into a number", min, max);
}

export const yesOrNo: Kind<boolean> = {
  parse(text) {
    const word = keyword(text);
    if (word !== 'yes' && word !== 'no') throw new InvalidValue("argument must be 'yes' or 'no'");
    return word === 'yes';
  },
  format: (value) => (value ? 'yes' : 'no'),
};

/** A value that is kept as the text that `normalise` makes of it. */
export function textual<V extends Bytes = Bytes>(normalise: (text: Bytes) => V): Kind<V> {
  return { parse: normalise, format: (value) => value };
}

export const anyText = textual((text) => text);

/** The value is the constant from `choices`, which compares by pointer on the hot path. */
export function oneOf<V extends string>(...choices: readonly V[]): Kind<V> {
  return textual((text) => {
    const choice = choices.find((each) => each.toLowerCase() === keyword(text));
    if (choice === undefined) throw new InvalidValue(`argument(s) must be one of the following: ${choices.join(', ')}`);
    return choice;
  });
}

export function matching(pattern: RegExp, complaint: string): Kind<Bytes> {
  return textual((text) => {
    if (!pattern.test(beforeNul(text))) throw new InvalidValue(complaint);
    return beforeNul(text);
  });
}

/** The name of a file or folder inside `dir`. */
export function plainName(parameter: string, what: 'filename' | 'dirname'): Kind<Bytes> {
  return textual((text) => {
    if (text === '') throw new InvalidValue(`${parameter} can't be empty`);
    if (/[/\\]/.test(text)) throw new InvalidValue(`${parameter} can't be a path, just a ${what}`);
    return text;
  });
}
