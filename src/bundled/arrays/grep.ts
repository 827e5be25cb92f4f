import { type Bytes, keyword, lowerCase } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import { exactBytes } from '../../base/exact-text.js';
import { globMatches } from '../../base/glob.js';
import { ensureRoomToGrow } from '../../base/heap.js';
import type { CommandContext } from '../../modules/context.js';
import type { CommandDefinition } from '../../modules/definition.js';
import type { CommandResult } from '../../modules/results.js';
import { readIndex, readLimit, shown } from './arguments.js';
import { Budget } from './budget.js';
import { Matcher } from './regex-matcher.js';
import { parseRegex } from './regex-syntax.js';
import { ARRAY } from './type.js';

const MOST_PREDICATES = 250;
const LONGEST_REGEX = 2048;

type Test = (value: Bytes) => boolean;
type Predicate = (operand: Bytes, ignoresCase: boolean, budget: Budget) => Test;

function comparing(compare: (value: Bytes, operand: Bytes) => boolean): Predicate {
  return (operand, ignoresCase) => {
    const lower = lowerCase(operand);
    return (value) => (ignoresCase ? compare(lowerCase(value), lower) : compare(value, operand));
  };
}

const matchingGlob: Predicate = (operand, ignoresCase, budget) =>
  comparing((value, pattern) => {
    budget.allowFor(value.length);
    return globMatches(pattern, value, budget.spend);
  })(operand, ignoresCase, budget);

const matchingRegex: Predicate = (pattern, ignoresCase, budget) => {
  if (pattern === '') throw new ReplyError('ERR regular expression is empty');
  const matcher = new Matcher(parseRegex(pattern, ignoresCase), budget);
  return (value) => matcher.finds(value);
};

const PREDICATES = new Map<string, Predicate>([
  ['exact', comparing((value, operand) => value === operand)],
  ['match', comparing((value, operand) => value.includes(operand))],
  ['glob', matchingGlob],
  ['re', matchingRegex],
]);

function readSearch(context: CommandContext, words: string[]): { test: Test; limit: number; withValues: boolean } {
  const predicates: [Predicate, Bytes][] = [];
  let [needsAll, ignoresCase, withValues, limit] = [false, false, false, Infinity];
  for (let at = 0; at < words.length; at++) {
    const word = keyword(words[at]);
    const predicate = PREDICATES.get(word);
    if (word === 'and' || word === 'or') needsAll = word === 'and';
    else if (word === 'nocase') ignoresCase = true;
    else if (word === 'withvalues') withValues = true;
    else if (at + 1 === words.length) throw syntaxError();
    else if (word === 'limit') limit = readLimit(context, words[++at]);
    else if (predicate === undefined) throw syntaxError();
    else {
      const operand = exactBytes(words[++at]);
      if (predicates.push([predicate, operand]) > MOST_PREDICATES) {
        throw new ReplyError(`ERR too many predicates, maximum is ${MOST_PREDICATES}`);
      }
      if (predicate === matchingRegex && operand.length > LONGEST_REGEX) {
        throw new ReplyError(`ERR regular expression is too long, maximum is ${LONGEST_REGEX} bytes`);
      }
    }
  }
  if (predicates.length === 0) throw syntaxError();
  const budget = new Budget();
  const tests = predicates.map(([predicate, operand]) => predicate(operand, ignoresCase, budget));
  const test: Test = (value) => (needsAll ? tests.every((each) => each(value)) : tests.some((each) => each(value)));
  return { test, limit, withValues };
}

/** Undefined for `+`, which depends on the array. */
function readBound(argument: string): bigint | undefined {
  if (argument === '+') return undefined;
  return argument === '-' ? 0n : readIndex(argument);
}

export const ARGREP: CommandDefinition = {
  name: 'argrep',
  usage:
    'key start end <EXACT string | MATCH string | GLOB pattern | RE pattern> ... [AND | OR] [LIMIT limit] [WITHVALUES] [NOCASE]',
  summary: 'Finds the elements in a range that pass tests of their text.',
  arity: -6,
  flags: ['readonly'],
  differs:
    'A pattern is refused if it asks for approximate matching, as `a{~1}` does, or passes the ' +
    '[limits](data-types.md#arrays) on size and work. With `NOCASE`, a letter written as an escape, such as ' +
    '`\\x41`, always matches either case; in Redis it does so only in a pattern of plain text.',
  run(context, [key, from, to, ...words]) {
    const [start, end] = [from, to].map(readBound);
    const { test, limit, withValues } = readSearch(context, words);
    const array = context.get(key, ARRAY);
    if (array === undefined) return [];
    const last = array.length - 1n;
    const found: CommandResult[] = [];
    for (const [index, value] of array.between(start ?? last, end ?? last)) {
      if (!test(value)) continue;
      if (found.push(withValues ? [index, shown(value)] : index) === limit) break;
      ensureRoomToGrow(found.length, 'record');
    }
    return found;
  },
};
