import type { Bytes } from '../../base/bytes.js';
import { notFiniteError, overflowError, ReplyError } from '../../base/errors.js';
import { addInt64, INT64_MIN, type Int64 } from '../../base/integers.js';
import {
  addLongDoubles,
  formatLongDouble,
  LONGEST_LONG_DOUBLE_TEXT,
  type LongDouble,
  parseLongDouble,
} from '../../base/long-double.js';
import type { CommandSpec, Handler } from '../../server/declarations/command-table.js';
import { keyAt } from '../../server/declarations/key-specs.js';
import { counterOf, PlainText, type StringValue, sliceOf } from '../../values/string/string.js';
import { readInt64 } from '../arguments.js';

export function readLongDouble(argument: Bytes, error = 'ERR value is not a valid float'): LongDouble {
  const value = parseLongDouble(argument);
  if (value === undefined) throw new ReplyError(error);
  return value;
}

/** A counter's text: zero if it is missing. Of a string too long to be a number, just enough to be refused. */
export function counterText(value: StringValue | undefined): Bytes {
  return value === undefined ? '0' : sliceOf(value, 0, LONGEST_LONG_DOUBLE_TEXT + 1);
}

export function counterCommand(name: string, usage: string, arity: number, summary: string, run: Handler): CommandSpec {
  return {
    name,
    usage,
    summary,
    arity,
    flags: ['write', 'denyoom', 'fast'],
    categories: ['string'],
    keys: [keyAt(1, 'RW access update')],
    run,
  };
}

function adding(readAmount: (argv: Bytes[]) => Int64): Handler {
  return ({ db }, argv) => {
    const amount = readAmount(argv);
    const value = db.lookupString(argv[1]);
    const sum = addInt64(typeof value === 'number' ? value : readInt64(counterText(value)), amount);
    if (sum === undefined) throw overflowError();
    db.commit(argv[1], db.stage(argv[1], counterOf(sum)), 1, 'incrby');
    return sum;
  };
}

function readDecrement(argv: Bytes[]): Int64 {
  const amount = readInt64(argv[2]);
  if (amount === INT64_MIN) throw new ReplyError('ERR decrement would overflow');
  return -amount;
}

const addFloat: Handler = ({ db }, argv) => {
  const value = db.lookupString(argv[1]);
  const sum = addLongDoubles(readLongDouble(counterText(value)), readLongDouble(argv[2]));
  if (sum === undefined) throw notFiniteError();
  const text = formatLongDouble(sum);
  db.commit(argv[1], db.stage(argv[1], new PlainText(text)), 1, 'incrbyfloat');
  // Another machine might round the sum differently.
  db.effects?.instead(['SET', argv[1], text, 'KEEPTTL']);
  return text;
};

const addOne = adding(() => 1);
const subtractOne = adding(() => -1);
const addAmount = adding((argv) => readInt64(argv[2]));

export const counterCommands: CommandSpec[] = [
  counterCommand('incr', 'key', 2, 'Adds one to a counter.', addOne),
  counterCommand('decr', 'key', 2, 'Takes one from a counter.', subtractOne),
  counterCommand('incrby', 'key amount', 3, 'Adds a whole number to a counter.', addAmount),
  counterCommand('decrby', 'key amount', 3, 'Takes a whole number from a counter.', adding(readDecrement)),
  counterCommand('incrbyfloat', 'key amount', 3, 'Adds a fractional number to a counter.', addFloat),
];
