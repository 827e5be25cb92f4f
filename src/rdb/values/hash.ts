import type { Int64 } from '../../base/integers.js';
import { NO_DEADLINE } from '../../structures/deadline-index.js';
import type { ValueContext } from '../../values/context.js';
import { HashValue } from '../../values/hash.js';
import { ensure } from '../errors.js';
import { TYPE } from '../format.js';
import type { RdbInput } from '../input.js';
import { type Element, ListpackReader, packListpack } from '../listpack.js';
import type { RdbOutput } from '../output.js';

// The two layouts with deadlines start with the earliest one, and write 0 for a field that has none. A listpack holds
// each deadline whole; a table holds its distance from the earliest, plus one.

const REPEATED = 'a hash repeats a field';
/** Redis keeps a field's deadline in 48 bits. */
const LATEST_DEADLINE = 2 ** 48 - 1;

function deadlineFrom(stored: Int64, base: number): number {
  if (stored === 0) return NO_DEADLINE;
  const deadline = Number(stored) + base;
  ensure(deadline >= 0 && deadline <= LATEST_DEADLINE, "a field's deadline is out of range");
  return deadline;
}

export function readHashListpack(input: RdbInput, context: ValueContext, type: number): HashValue {
  const hasDeadlines = type === TYPE.hashListpackWithDeadlines;
  if (hasDeadlines) input.skip(8);
  const elements = new ListpackReader(input.blob());
  const hash = new HashValue(context);
  hash.expect(elements.groupsOf(hasDeadlines ? 3 : 2));
  if (hasDeadlines) hash.allowDeadlines();
  for (let previous = 0; elements.remaining > 0; ) {
    const field = elements.text();
    const value = elements.text();
    const deadline = hasDeadlines ? deadlineFrom(elements.integer(), 0) : NO_DEADLINE;
    ensure(deadline >= previous, "a hash's deadlines are out of order");
    ensure(hash.append(field, value, deadline), REPEATED);
    previous = deadline;
  }
  return hash;
}

export function readHashTable(input: RdbInput, context: ValueContext, type: number): HashValue {
  const hasDeadlines = type === TYPE.hashTableWithDeadlines;
  const base = hasDeadlines ? Number(input.signed(8)) - 1 : 0;
  const size = input.count();
  const hash = new HashValue(context);
  hash.expect(size);
  if (hasDeadlines) hash.allowDeadlines();
  for (let i = 0; i < size; i++) {
    const deadline = hasDeadlines ? deadlineFrom(input.number(), base) : NO_DEADLINE;
    const field = input.string();
    ensure(hash.set(field, input.string()), REPEATED);
    if (deadline !== NO_DEADLINE) hash.setDeadline(field, deadline);
  }
  return hash;
}

export function hashTypeOf(hash: HashValue): number {
  if (hash.table) return hash.earliestFieldDeadline === NO_DEADLINE ? TYPE.hashTable : TYPE.hashTableWithDeadlines;
  return hash.encoding === 'listpackex' ? TYPE.hashListpackWithDeadlines : TYPE.hashListpack;
}

export function writeHash(output: RdbOutput, hash: HashValue): void {
  const earliest = hash.earliestFieldDeadline;
  const hasDeadlines = earliest !== NO_DEADLINE || hash.encoding === 'listpackex';
  const stored = (deadline: number, base: number): number => (deadline === NO_DEADLINE ? 0 : deadline - base);
  if (hasDeadlines) output.littleEndian(stored(earliest, 0), 8);
  if (hash.table) {
    output.number(hash.size);
    hash.forEach((value, field) => {
      if (hasDeadlines) output.number(stored(hash.deadlineOf(field), earliest - 1));
      output.string(field);
      output.string(value);
    });
    return;
  }
  const elements: Element[] = [];
  hash.forEach((value, field) => {
    elements.push(field, value);
    if (hasDeadlines) elements.push(stored(hash.deadlineOf(field), 0));
  });
  output.string(packListpack(elements));
}
