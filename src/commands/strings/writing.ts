import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import type { Int64 } from '../../base/integers.js';
import type { Database } from '../../keyspace/database.js';
import { RawString, type StringValue, textOf } from '../../values/string.js';

/** Holds even if `proto-max-bulk-len` is raised past it, since JavaScript's arrays have a limit of their own. */
const LONGEST_EDITABLE = 2 ** 31;

export function checkLength(length: number, limit: number): void {
  if (length > limit) throw new ReplyError('ERR string exceeds maximum allowed size (proto-max-bulk-len)');
}

export function storeString(db: Database, key: Bytes, value: StringValue, deadline?: 'clear' | 'keep'): void {
  db.put(key, value, deadline);
  db.notify(key, 'string', 'set');
}

/** Stores the next state of the string just looked up, keeping its deadline. */
export function updateString(
  db: Database,
  key: Bytes,
  previous: StringValue | undefined,
  next: StringValue,
  event: string,
): void {
  db.edited(key, previous === undefined ? db.add(key, next) : db.replace(key, next), event);
}

/** The string just looked up, in the form that can change in place and at least `length` long. Creates a missing one. */
export function editable(db: Database, key: Bytes, value: StringValue | undefined, length = 0): RawString {
  checkLength(length, LONGEST_EDITABLE);
  if (value === undefined) return db.add(key, new RawString(new Uint8Array(length)));
  const raw = value instanceof RawString ? value : db.replace(key, new RawString(textOf(value)));
  raw.growTo(length);
  db.resized(key, raw);
  return raw;
}

/** Gives an existing key a deadline, or with PERSIST takes it away, and sends the event. */
export function changeDeadline(db: Database, key: Bytes, deadline: Int64 | 'persist'): void {
  if (deadline !== 'persist') {
    db.setDeadline(key, deadline);
    db.notify(key, 'generic', 'expire');
  } else if (db.persist(key)) {
    db.notify(key, 'generic', 'persist');
  }
}

/** A write whose deadline has already passed stores nothing, removes what was there, and counts as an expiry. */
export function expireOnArrival(db: Database, key: Bytes): void {
  if (db.lookup(key, false) !== undefined) db.delete(key);
  db.keyspace.stats.expiredKeys++;
}
