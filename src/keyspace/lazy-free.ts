import Denque from 'denque';
import type { Bytes } from '../base/bytes.js';
import { Collection } from '../values/collection.js';
import { storedBytes, type Value } from '../values/value.js';
import type { Contents } from './contents.js';
import type { Keyspace } from './keyspace.js';

/** Why a value left the keyspace. Each cause but UNLINK, which is always lazy, has a `lazyfree-lazy-*` setting. */
export type RemovalCause = 'unlink' | 'user-del' | 'server-del' | 'expire' | 'eviction';

/** Up to this effort, freeing a value costs less than queueing it would. */
export const LAZY_FREE_THRESHOLD = 64;

/** Something that has left the keyspace and can be freed a part at a time. */
interface Garbage {
  readonly allocatedBytes: number;
  /** Drops up to `limit` elements and returns how many; fewer than `limit` means that it is finished. */
  release(limit: number): number;
}

export interface Job {
  /** The key that held the value; undefined for a flushed database. */
  readonly key: Bytes | undefined;
  readonly garbage: Garbage;
  /** What the job adds to INFO's counters: 1 for a value, and 1 for each key of a flushed database. */
  readonly objects: number;
}

/** A flushed database. A large value in it is taken apart in slices like any other. */
class FlushedContents implements Garbage {
  private readonly contents: Contents;
  private unfinished: Collection | undefined;
  private keyTable = 0;
  private deadlineTable = 0;

  constructor(contents: Contents) {
    this.contents = contents;
  }

  get allocatedBytes(): number {
    return this.contents.bytes + (this.unfinished?.allocatedBytes ?? 0);
  }

  release(limit: number): number {
    const keyTables = this.contents.keys.tables;
    const deadlineTables = this.contents.deadlines.tables;
    let released = 0;
    while (released < limit) {
      if (this.unfinished) {
        released += this.unfinished.release(limit - released);
        if (released < limit) this.unfinished = undefined;
      } else if (this.keyTable < keyTables.length) {
        if (keyTables[this.keyTable].dismantle(1, this.releaseKey) === 0) this.keyTable++;
        else released++;
      } else if (this.deadlineTable < deadlineTables.length) {
        released += deadlineTables[this.deadlineTable].dismantle(limit - released, () => {});
        if (released < limit) this.deadlineTable++;
      } else {
        break;
      }
    }
    return released;
  }

  private readonly releaseKey = (key: string, value: Value): void => {
    this.contents.dataBytes -= storedBytes(key, value);
    if (value instanceof Collection) this.unfinished = value;
  };
}

/**
 * Taking a key out of the table is instant whatever it holds; freeing its value takes a step for each element.
 * DEL takes those steps before it replies. UNLINK leaves them on this queue, which is drained in short slices
 * between commands, where Redis uses a thread.
 *
 * A step drops one element and gives its modelled bytes back. The garbage collector does the real freeing.
 */
export class LazyFreeQueue {
  pendingObjects = 0;
  pendingBytes = 0;
  readonly jobs = new Denque<Job>();
  private readonly keyspace: Keyspace;

  constructor(keyspace: Keyspace) {
    this.keyspace = keyspace;
  }

  get isEmpty(): boolean {
    return this.jobs.isEmpty();
  }

  freeValue(key: Bytes, value: Value, cause: RemovalCause): void {
    // A string is one allocation, however long.
    if (!(value instanceof Collection)) return;
    const isCostly = value.freeEffort > LAZY_FREE_THRESHOLD;
    const isLazy = isCostly && (cause === 'unlink' || this.keyspace.settings[`lazyfree-lazy-${cause}`]);
    this.free({ key, garbage: value, objects: 1 }, value.freeEffort, isLazy);
  }

  freeContents(contents: Contents, isLazy: boolean): void {
    const keyCount = contents.keys.size;
    this.free({ key: undefined, garbage: new FlushedContents(contents), objects: keyCount }, keyCount, isLazy);
  }

  /** Frees up to `limit` elements, oldest job first. */
  drain(limit: number): void {
    let remaining = limit;
    for (let job = this.jobs.peekFront(); job && remaining > 0; job = this.jobs.peekFront()) {
      const bytesBefore = job.garbage.allocatedBytes;
      const released = job.garbage.release(remaining);
      if (released < remaining) {
        this.jobs.shift();
        this.pendingBytes -= bytesBefore;
        this.pendingObjects -= job.objects;
        this.keyspace.stats.lazyFreedObjects += job.objects;
      } else {
        this.pendingBytes -= bytesBefore - job.garbage.allocatedBytes;
      }
      this.keyspace.trace?.({ kind: 'value-released', job, released, isFinished: released < remaining });
      remaining -= released;
    }
  }

  private free(job: Job, effort: number, isLazy: boolean): void {
    if (isLazy) {
      this.jobs.push(job);
      this.pendingObjects += job.objects;
      this.pendingBytes += job.garbage.allocatedBytes;
    } else {
      job.garbage.release(Number.POSITIVE_INFINITY);
    }
    this.keyspace.trace?.({ kind: isLazy ? 'value-queued' : 'value-freed', job, effort });
  }
}
