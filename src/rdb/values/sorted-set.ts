import { formatDouble, parseDouble } from '../../base/doubles.js';
import type { ValueContext } from '../../values/context.js';
import { type ScoredMember, SortedSetValue } from '../../values/sorted-set.js';
import { ensure } from '../errors.js';
import type { RdbInput } from '../input.js';
import { ListpackReader, packListpack } from '../listpack.js';
import type { RdbOutput } from '../output.js';

const REPEATED = 'a sorted set repeats a member';
const NOT_A_NUMBER = 'a score is not a number';

export function readSortedSetListpack(input: RdbInput, context: ValueContext): SortedSetValue {
  const elements = new ListpackReader(input.blob());
  const set = new SortedSetValue();
  set.reserve(elements.groupsOf(2), context);
  while (elements.remaining > 0) {
    const member = elements.text();
    const score = parseDouble(elements.text());
    ensure(score !== undefined, NOT_A_NUMBER);
    ensure(set.append(member, score), REPEATED);
  }
  return set;
}

export function readSkiplist(input: RdbInput, context: ValueContext): SortedSetValue {
  const entries: ScoredMember[] = [];
  for (let left = input.count(); left > 0; left--) {
    const entry = { member: input.string(), score: input.double() };
    ensure(!Number.isNaN(entry.score), NOT_A_NUMBER);
    entries.push(entry);
  }
  const set = SortedSetValue.of(entries, context);
  ensure(set.size === entries.length, REPEATED);
  return set;
}

export function writeSortedSet(output: RdbOutput, set: SortedSetValue): void {
  if (!set.table) {
    output.string(packListpack(set.entries().flatMap(({ member, score }) => [member, formatDouble(score)])));
    return;
  }
  output.number(set.size);
  // From the highest down, so that a reader always inserts at the head of its skiplist.
  for (const { member, score } of set.entries(0, set.size, true)) {
    output.string(member);
    output.double(score);
  }
}
