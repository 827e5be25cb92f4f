import { type Bytes, keyword } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import { addInt64, checkedInt64, INT64_MAX, INT64_MIN, type Int64 } from '../../base/integers.js';
import {
  addLongDoubles,
  formatLongDouble,
  isInfinite,
  isLongDoubleLess,
  LONG_DOUBLE_MAX,
  LONG_DOUBLE_ZERO,
  type LongDouble,
  negateLongDouble,
} from '../../base/long-double.js';
import type { Database } from '../../keyspace/database.js';
import type { Reply } from '../../protocol/reply.js';
import { counterOf, PlainText, type StringValue, textOf } from '../../values/string/string.js';
import { readInt64 } from '../arguments.js';
import { counterCommand, counterText, readLongDouble } from './counters.js';
import { type Option, readDeadline, TIME_USAGE, TIME_WORDS } from './options.js';
import { expireOnArrival } from './writing.js';

/** All that differs between counting in integers and in long doubles. */
interface Arithmetic<N> {
  readonly event: string;
  readonly zero: N;
  readonly lowest: N;
  readonly highest: N;
  read(text: Bytes, subject: string): N;
  /** Refuses a number that may be a bound but cannot be added. */
  finite(number: N, subject: string): N;
  isLess(a: N, b: N): boolean;
  /** Undefined on overflow. */
  add(a: N, b: N): N | undefined;
  /** Throws on overflow. */
  distance(from: N, to: N): N;
  stored(number: N): StringValue;
  reply(number: N): Reply;
}

function refuse(error: string): never {
  throw new ReplyError(error);
}

const INTEGERS: Arithmetic<Int64> = {
  event: 'incrby',
  zero: 0,
  lowest: INT64_MIN,
  highest: INT64_MAX,
  read: (text, subject) => readInt64(text, `ERR ${subject} is not an integer or out of range`),
  finite: (number) => number,
  isLess: (a, b) => a < b,
  add: addInt64,
  distance: (from, to) => checkedInt64(BigInt(to) - BigInt(from)) ?? refuse('ERR applied increment would overflow'),
  stored: counterOf,
  reply: (number) => number,
};

const FLOATS: Arithmetic<LongDouble> = {
  event: 'incrbyfloat',
  zero: LONG_DOUBLE_ZERO,
  lowest: negateLongDouble(LONG_DOUBLE_MAX),
  highest: LONG_DOUBLE_MAX,
  read: (text, subject) => readLongDouble(text, `ERR ${subject} is not a valid float`),
  finite: (number, subject) => (isInfinite(number) ? refuse(`ERR ${subject} cannot be Infinity`) : number),
  isLess: isLongDoubleLess,
  add: addLongDoubles,
  distance: (from, to) =>
    addLongDoubles(to, negateLongDouble(from)) ?? refuse('ERR applied increment would be Infinity'),
  stored: (number) => new PlainText(formatLongDouble(number)),
  reply(number) {
    const text = formatLongDouble(number);
    return { kind: 'double', value: Number(text), text };
  },
};

interface Options {
  byint?: Int64;
  byfloat?: LongDouble;
  /** The bounds are read last, once it is known what kind of number they are. */
  lbound?: Bytes;
  ubound?: Bytes;
  saturate?: boolean;
  time?: Option;
  persist?: boolean;
  enx?: boolean;
}

/** Unlike SET's, these options cannot be repeated. */
function readOptions(argv: Bytes[]): Options {
  const options: Options = {};
  for (let i = 2; i < argv.length; i++) {
    const word = keyword(argv[i]);
    const hasAmount = options.byint !== undefined || options.byfloat !== undefined;
    if (word === 'saturate' && !options.saturate) options.saturate = true;
    else if (word === 'enx' && !options.enx && !options.persist) options.enx = true;
    else if (word === 'persist' && !options.enx && !options.persist && !options.time) options.persist = true;
    else if (++i === argv.length) throw syntaxError();
    else if (word === 'byint' && !hasAmount) options.byint = INTEGERS.read(argv[i], 'Increment');
    else if (word === 'byfloat' && !hasAmount)
      options.byfloat = FLOATS.finite(FLOATS.read(argv[i], 'Increment'), 'BYFLOAT increment');
    else if ((word === 'lbound' || word === 'ubound') && options[word] === undefined) options[word] = argv[i];
    else if (TIME_WORDS.includes(word) && !options.time && !options.persist) options.time = { word, argument: argv[i] };
    else throw syntaxError();
  }
  return options;
}

/** The options with which SET does the same to the TTL. */
function ttlOptions(deadline: Int64 | undefined, { persist }: Options): Bytes[] {
  if (deadline !== undefined) return ['PXAT', String(deadline)];
  return persist ? [] : ['KEEPTTL'];
}

function increment<N>(db: Database, key: Bytes, math: Arithmetic<N>, amount: N, options: Options): Reply {
  const lower = options.lbound === undefined ? math.lowest : math.read(options.lbound, 'LBOUND');
  const upper = options.ubound === undefined ? math.highest : math.read(options.ubound, 'UBOUND');
  if (math.isLess(upper, lower)) refuse("ERR LBOUND can't be greater than UBOUND");
  if (options.enx && !options.time) refuse('ERR ENX flag requires an expiration');
  let deadline = options.time && readDeadline(db, options.time, 'increx');

  const value = db.lookupString(key);
  const current = math.finite(math.read(counterText(value), 'value'), 'value');
  let next = math.add(current, amount);
  if (next === undefined || math.isLess(next, lower) || math.isLess(upper, next)) {
    if (!options.saturate) return [math.reply(current), math.reply(math.zero)];
    const isBelow = next === undefined ? math.isLess(amount, math.zero) : math.isLess(next, lower);
    next = isBelow ? lower : upper;
  }
  const reply = [math.reply(next), math.reply(math.distance(current, next))];

  if (options.enx && value !== undefined && db.deadlineOf(key) !== undefined) deadline = undefined;
  if (deadline !== undefined && deadline <= db.keyspace.expiryTime) {
    expireOnArrival(db, key, 'expire');
    return reply;
  }
  const stored = db.stage(key, math.stored(next));
  db.commit(key, stored, 1, math.event);
  if (deadline !== undefined || options.persist) db.setDeadline(key, deadline, 0);
  db.effects?.instead(['SET', key, textOf(stored), ...ttlOptions(deadline, options)]);
  return reply;
}

export const increxCommand = counterCommand(
  'increx',
  `key [BYINT integer | BYFLOAT float] [SATURATE] [LBOUND lowest] [UBOUND highest] [${TIME_USAGE} | PERSIST] [ENX]`,
  -2,
  'Adds to a counter within bounds, and changes its deadline.',
  ({ db }, argv) => {
    const options = readOptions(argv);
    return options.byfloat
      ? increment(db, argv[1], FLOATS, options.byfloat, options)
      : increment(db, argv[1], INTEGERS, options.byint ?? 1, options);
  },
);
