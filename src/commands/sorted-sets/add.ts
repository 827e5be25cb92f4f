import { type Bytes, keyword } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import type { Database } from '../../keyspace/database.js';
import type { Reply } from '../../protocol/reply.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { keyAt } from '../../server/declarations/key-specs.js';
import { type ScoredMember, SortedSetValue } from '../../values/sorted-set/sorted-set.js';
import { readDouble, sizeHint } from '../arguments.js';
import { scoreReply } from './replies.js';

export type AddFlag = 'nx' | 'xx' | 'gt' | 'lt' | 'ch' | 'incr';

const ADD_FLAGS: readonly AddFlag[] = ['nx', 'xx', 'gt', 'lt', 'ch', 'incr'];
const NO_FLAGS: ReadonlySet<AddFlag> = new Set();
/** What starts with a digit or a sign is no flag. */
const NINE = 0x39;

/** The words of `allowed` that follow the key, repeats included. */
export function leadingFlags(argv: Bytes[], allowed: readonly AddFlag[]): AddFlag[] {
  const flags: AddFlag[] = [];
  for (let i = 2; i < argv.length && argv[i].charCodeAt(0) > NINE; i++) {
    const word = keyword(argv[i]) as AddFlag;
    if (!allowed.includes(word)) break;
    flags.push(word);
  }
  return flags;
}

/** The score that a member is to have, or undefined if a flag rules the change out. */
function nextScore(current: number | undefined, given: number, flags: ReadonlySet<AddFlag>): number | undefined {
  if (flags.size === 0) return given;
  if (current === undefined) return flags.has('xx') ? undefined : given;
  if (flags.has('nx')) return undefined;
  const score = flags.has('incr') ? current + given : given;
  if (Number.isNaN(score)) throw new ReplyError('ERR resulting score is not a number (NaN)');
  return (flags.has('gt') && score <= current) || (flags.has('lt') && score >= current) ? undefined : score;
}

/** ZADD, once its arguments have been read. */
export function addEntries(db: Database, key: Bytes, entries: ScoredMember[], flags: ReadonlySet<AddFlag>): Reply {
  const increments = flags.has('incr');
  const existing = db.lookupAs(key, SortedSetValue);
  if (existing === undefined && flags.has('xx')) return increments ? null : 0;
  const set = existing ?? db.stage(key, new SortedSetValue());
  const longest = db.keyspace.dialect.weighsEveryMember
    ? entries.reduce((most, { member }) => Math.max(most, member.length), 0)
    : 0;
  set.reserve(sizeHint(db, entries.length), db.keyspace, longest);

  let added = 0;
  let updated = 0;
  let lastScore: number | undefined;
  for (const { member, score: given } of entries) {
    const previous = set.rescore(member, (current) => nextScore(current, given, flags) ?? current, db.keyspace);
    const score = nextScore(previous, given, flags);
    if (score === undefined) continue;
    if (previous === undefined) {
      set.insert(member, score, db.keyspace);
      added++;
    } else if (score !== previous) updated++;
    lastScore = score;
  }

  // Even a command that changes no score may have changed the encoding.
  if (added + updated === 0) db.commitUnwatched(key, set, 0);
  else db.commit(key, set, added + updated, increments ? 'zincr' : 'zadd');
  if (increments) return scoreReply(lastScore);
  return flags.has('ch') ? added + updated : added;
}

function checkFlags(flags: ReadonlySet<AddFlag>, count: number): void {
  if (flags.has('nx') && flags.has('xx')) {
    throw new ReplyError('ERR XX and NX options at the same time are not compatible');
  }
  if (Number(flags.has('nx')) + Number(flags.has('gt')) + Number(flags.has('lt')) > 1) {
    throw new ReplyError('ERR GT, LT, and/or NX options at the same time are not compatible');
  }
  if (flags.has('incr') && count > 1) throw new ReplyError('ERR INCR option supports a single increment-element pair');
}

function add(db: Database, argv: Bytes[], implied?: AddFlag): Reply {
  const words = leadingFlags(argv, ADD_FLAGS);
  const first = 2 + words.length;
  if (implied) words.push(implied);
  const flags = words.length === 0 ? NO_FLAGS : new Set(words);
  const count = (argv.length - first) / 2;
  if (count === 0 || !Number.isInteger(count)) throw syntaxError();
  if (flags.size > 0) checkFlags(flags, count);
  const entries = new Array<ScoredMember>(count);
  for (let i = 0, at = first; i < count; i++, at += 2)
    entries[i] = { member: argv[at + 1], score: readDouble(argv[at]) };
  return addEntries(db, argv[1], entries, flags);
}

export const addCommands: CommandSpec[] = [
  {
    name: 'zadd',
    usage: 'key [NX | XX] [GT | LT] [CH] [INCR] score member [score member ...]',
    summary: 'Gives members their scores, adding those that are new.',
    arity: -4,
    flags: ['write', 'denyoom', 'fast'],
    keys: [keyAt(1, 'RW update')],
    run: ({ db }, argv) => add(db, argv),
  },
  {
    name: 'zincrby',
    usage: 'key increment member',
    summary: "Adds to a member's score, which starts at 0.",
    arity: 4,
    flags: ['write', 'denyoom', 'fast'],
    keys: [keyAt(1, 'RW access update')],
    run: ({ db }, argv) => add(db, argv, 'incr'),
  },
];
