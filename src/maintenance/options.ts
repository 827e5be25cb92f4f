import { checkOptions } from '../api/inputs.js';

type Rule = [test: (value: unknown) => boolean, expected: string];

const FLAG: Rule = [(value) => typeof value === 'boolean', 'true or false'];
const TEXT: Rule = [(value) => typeof value === 'string', 'a string'];
const atLeast = (least: number): Rule => [
  (value) => Number.isSafeInteger(value) && (value as number) >= least,
  `a whole number, ${least} or more`,
];

const RULES = {
  batchSize: atLeast(1),
  binary: FLAG,
  count: atLeast(1),
  cursor: TEXT,
  dryRun: FLAG,
  keysPerSecond: [(value) => typeof value === 'number' && value > 0, 'a number above 0'],
  match: [(value) => typeof value === 'string' || ArrayBuffer.isView(value), 'a string or bytes'],
  onProgress: [(value) => typeof value === 'function', 'a function'],
  policy: [(value) => typeof value === 'object', "an object; parsePolicy makes one from a file's text"],
  retries: atLeast(0),
  signal: [(value) => typeof (value as AbortSignal)?.throwIfAborted === 'function', 'an AbortSignal'],
  type: TEXT,
  unique: FLAG,
} satisfies Record<string, Rule>;

/** Refuses unknown options and bad values alike: a `dryRun` that is misread would delete. */
export function checkValues<O extends object>(options: O, names: readonly (keyof O & keyof typeof RULES)[]): void {
  checkOptions(options, names);
  for (const name of names) {
    const [test, expected] = RULES[name] as Rule;
    if (options[name] !== undefined && !test(options[name])) throw new TypeError(`${name} must be ${expected}`);
  }
}
