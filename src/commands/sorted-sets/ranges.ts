import { type Bytes, keyword } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import { ensureRoomFor } from '../../base/heap.js';
import type { Database } from '../../keyspace/database.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { keyAt } from '../../server/declarations/key-specs.js';
import { SortedSetValue } from '../../values/sorted-set/sorted-set.js';
import { readInteger } from '../arguments.js';
import { type IntervalKind, readInterval, type Span, WHOLE_WALK } from './intervals.js';
import { entriesReply } from './replies.js';

/** What a command's name settles. ZRANGE and ZRANGESTORE leave the kind and direction to their options. */
interface Preset {
  readonly kind?: IntervalKind;
  readonly reverse?: boolean;
  readonly stores?: boolean;
}

interface Selection extends Span {
  readonly set: SortedSetValue;
  readonly reverse: boolean;
  readonly kind: IntervalKind;
  readonly withScores: boolean;
}

const BOUNDS: Record<IntervalKind, string> = { rank: 'start stop', score: 'min max', lex: 'min max' };

/** Reads `key min max [option ...]` from `argv[at]` on, and finds those ranks. */
function select(db: Database, argv: Bytes[], at: number, preset: Preset): Selection {
  const [key, first, second] = [argv[at], argv[at + 1], argv[at + 2]];
  let { kind, reverse } = preset;
  let { offset, count } = WHOLE_WALK;
  let withScores = false;
  for (let i = at + 3; i < argv.length; i++) {
    const word = keyword(argv[i]);
    if (word === 'withscores' && !preset.stores) withScores = true;
    else if (word === 'rev' && reverse === undefined) reverse = true;
    else if (word === 'byscore' && kind === undefined) kind = 'score';
    else if (word === 'bylex' && kind === undefined) kind = 'lex';
    else if (word === 'limit' && i + 2 < argv.length) {
      offset = readInteger(argv[++i]);
      count = readInteger(argv[++i]);
    } else throw syntaxError();
  }
  kind ??= 'rank';
  reverse ??= false;
  if (kind === 'rank' && count !== -1) {
    throw new ReplyError('ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX');
  }
  if (kind === 'lex' && withScores) {
    throw new ReplyError('ERR syntax error, WITHSCORES not supported in combination with BYLEX');
  }
  const interval = reverse && kind !== 'rank' ? readInterval(kind, second, first) : readInterval(kind, first, second);
  const set = db.readAs(key, SortedSetValue);
  if (set === undefined) return { set: new SortedSetValue(), start: 0, end: 0, reverse, kind, withScores };
  if (offset < 0 && db.keyspace.dialect.takesNegativeOffsets && set.encoding === 'skiplist') {
    const whole = interval(set, WHOLE_WALK);
    offset += whole.end - whole.start;
  }
  const { start, end } = interval(set, { reverse, offset, count });
  ensureRoomFor(end - start, 'record');
  return { set, start, end, reverse, kind, withScores };
}

function readCommand(name: string, usage: string, summary: string, preset: Preset): CommandSpec {
  return {
    name,
    usage,
    summary,
    arity: -4,
    flags: ['readonly'],
    keys: [keyAt(1, 'RO access')],
    run({ db }, argv) {
      const { set, start, end, reverse, withScores } = select(db, argv, 1, preset);
      return withScores ? entriesReply(set.entries(start, end, reverse), true) : set.members(start, end, reverse);
    },
  };
}

function countCommand(name: string, kind: IntervalKind, summary: string): CommandSpec {
  return {
    name,
    usage: `key ${BOUNDS[kind]}`,
    summary,
    arity: 4,
    flags: ['readonly', 'fast'],
    keys: [keyAt(1, 'RO access')],
    run({ db }, [, key, min, max]) {
      const interval = readInterval(kind, min, max);
      const set = db.readAs(key, SortedSetValue);
      if (set === undefined) return 0;
      const { start, end } = interval(set, WHOLE_WALK);
      return end - start;
    },
  };
}

function removeCommand(kind: IntervalKind, summary: string): CommandSpec {
  const name = `zremrangeby${kind}`;
  return {
    name,
    usage: `key ${BOUNDS[kind]}`,
    summary,
    arity: 4,
    flags: ['write'],
    keys: [keyAt(1, 'RW delete')],
    run({ db }, [, key, min, max]) {
      const interval = readInterval(kind, min, max);
      const set = db.lookupAs(key, SortedSetValue);
      if (set === undefined) return 0;
      const { start, end } = interval(set, WHOLE_WALK);
      if (start === end) return 0;
      set.deleteRange(start, end);
      db.commit(key, set, end - start, name);
      return end - start;
    },
  };
}

const LIMIT = '[LIMIT offset count]';

export const rangeCommands: CommandSpec[] = [
  readCommand(
    'zrange',
    `key start stop [BYSCORE | BYLEX] [REV] ${LIMIT} [WITHSCORES]`,
    'Lists the members between two ranks, scores or names.',
    {},
  ),
  readCommand('zrevrange', 'key start stop [WITHSCORES]', 'Lists the members between two ranks, highest first.', {
    kind: 'rank',
    reverse: true,
  }),
  readCommand('zrangebyscore', `key min max [WITHSCORES] ${LIMIT}`, 'Lists the members between two scores.', {
    kind: 'score',
    reverse: false,
  }),
  readCommand(
    'zrevrangebyscore',
    `key max min [WITHSCORES] ${LIMIT}`,
    'Lists the members between two scores, highest first.',
    { kind: 'score', reverse: true },
  ),
  readCommand('zrangebylex', `key min max ${LIMIT}`, 'Lists the members between two names.', {
    kind: 'lex',
    reverse: false,
  }),
  readCommand('zrevrangebylex', `key max min ${LIMIT}`, 'Lists the members between two names, last first.', {
    kind: 'lex',
    reverse: true,
  }),
  {
    name: 'zrangestore',
    usage: `destination source start stop [BYSCORE | BYLEX] [REV] ${LIMIT}`,
    summary: 'Copies what ZRANGE would list into another key.',
    arity: -5,
    flags: ['write', 'denyoom'],
    keys: [keyAt(1, 'OW update'), keyAt(2, 'RO access')],
    run({ db }, argv) {
      const { set, start, end, reverse, kind } = select(db, argv, 2, { stores: true });
      const entries = set.entries(start, end, reverse);
      const result = new SortedSetValue();
      // Redis knows the size beforehand only for ranks. It shows: a negative zero that passes through a listpack is lost.
      if (kind === 'rank') result.reserve(entries.length, db.keyspace);
      for (const { member, score } of entries) result.insert(member, score, db.keyspace);
      db.set(argv[1], result, 1, 'zrangestore');
      return entries.length;
    },
  },
  countCommand('zcount', 'score', 'Counts the members between two scores.'),
  countCommand('zlexcount', 'lex', 'Counts the members between two names.'),
  removeCommand('rank', 'Removes the members between two ranks.'),
  removeCommand('score', 'Removes the members between two scores.'),
  removeCommand('lex', 'Removes the members between two names.'),
];
