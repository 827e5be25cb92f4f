import { type Bytes, keyword } from '../base/bytes.js';
import { syntaxError } from '../base/errors.js';
import { INT64_MAX } from '../base/integers.js';
import { readIntegerBetween } from './arguments.js';

export interface MultiPop<End> {
  readonly keys: Bytes[];
  readonly end: End;
  readonly count: number;
}

/** Reads `numkeys key [key ...] END [COUNT count]`, the arguments of LMPOP, ZMPOP and their blocking forms. */
export function readMultiPop<End extends string>(argv: Bytes[], from: number, ends: readonly End[]): MultiPop<End> {
  const endIndex = from + 1 + readIntegerBetween(argv[from], 1, INT64_MAX, 'ERR numkeys should be greater than 0');
  const end = ends.find((word) => word === keyword(argv[endIndex] ?? ''));
  if (end === undefined) throw syntaxError();
  let count: number | undefined;
  for (let i = endIndex + 1; i < argv.length; i += 2) {
    if (count !== undefined || keyword(argv[i]) !== 'count' || i + 1 === argv.length) throw syntaxError();
    count = readIntegerBetween(argv[i + 1], 1, INT64_MAX, 'ERR count should be greater than 0');
  }
  return { keys: argv.slice(from + 1, endIndex), end, count: count ?? 1 };
}
