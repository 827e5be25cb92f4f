import type { Bytes } from '../base/bytes.js';
import { Dict } from '../structures/dict.js';
import type { DictContext } from '../structures/dict-context.js';
import type { Collection } from '../values/collection.js';
import type { Database } from './database.js';

/** A database's hashes that have fields with deadlines. */
export class FieldExpiry {
  /** No field dies before this time. */
  earliest = Number.POSITIVE_INFINITY;
  private hashes: Dict<number> | undefined;

  get size(): number {
    return this.hashes?.size ?? 0;
  }

  /** Called when a collection enters the database and after each write to it. */
  track(db: Database, key: Bytes, value: Collection): void {
    const deadline = value.earliestFieldDeadline;
    if (deadline === Number.POSITIVE_INFINITY) return;
    this.hashes ??= new Dict(db.keyspace.dicts);
    this.hashes.set(key, deadline);
    this.earliest = Math.min(this.earliest, deadline);
  }

  /** Called when a collection leaves the database. */
  forget(key: Bytes): void {
    this.hashes?.delete(key);
  }

  /** One tick's active expiry of this database's fields. */
  expire(_db: Database): void {}

  clone(context: DictContext): FieldExpiry {
    const copy = new FieldExpiry();
    copy.earliest = this.earliest;
    copy.hashes = this.hashes?.clone(context);
    return copy;
  }
}
