import type { Bytes } from '../../base/bytes.js';
import { ITEM_BYTES } from '../../base/heap.js';
import { UINT64_MAX } from '../../base/integers.js';
import type { Settings } from '../../settings/settings.js';
import { SortedList } from '../../structures/sorted-list.js';
import { Collection } from '../collection.js';
import { EntryLog } from './entry-log.js';
import { ConsumerGroup, nameOf } from './group.js';
import { MIN_ID, type StreamId } from './id.js';
import { IdempotencyLog } from './idempotency.js';

/** Measured on Redis: the stream's own fields and its empty radix tree. */
const EMPTY_STREAM_BYTES = 224;

/** An append-only log with consumer groups. */
export class Stream extends Collection {
  readonly log = new EntryLog();
  readonly groups = new SortedList<Bytes, ConsumerGroup>(nameOf);
  readonly idempotency: IdempotencyLog;
  /** The highest id ever given, which deleting its entry does not lower. */
  lastId = MIN_ID;
  /** The highest id deleted by name; trimming does not count. */
  maxDeletedId = MIN_ID;
  entriesAdded = 0n;
  /** What `firstId` gives until the next entry comes. Redis makes it the highest id in an empty stream of an old dump. */
  firstIdWhileEmpty = MIN_ID;
  /** Rises whenever a blocked reader might find something new. */
  news = 0;
  private readonly groupTotal = { bytes: 0 };

  constructor(idempotency: IdempotencyLog) {
    super();
    this.idempotency = idempotency;
  }

  static empty(settings: Settings): Stream {
    return new Stream(new IdempotencyLog(settings['stream-idmp-duration'], settings['stream-idmp-maxsize']));
  }

  get type(): 'stream' {
    return 'stream';
  }

  get eventClass(): 'stream' {
    return 'stream';
  }

  get heapBytesOfCopy(): number {
    return this.size * ITEM_BYTES.row;
  }

  get encoding(): string {
    return 'stream';
  }

  get size(): number {
    return this.log.size;
  }

  get bytes(): number {
    return EMPTY_STREAM_BYTES + this.log.bytes + this.groupTotal.bytes + this.idempotency.bytes;
  }

  get allocatedBytes(): number {
    return this.bytes - this.log.bytes + this.log.allocatedBytes;
  }

  /** To stay O(1), Redis takes every group to be as large as the first. */
  get freeEffort(): number {
    return this.log.treeNodeCount + this.groups.size * (1 + (this.groups.first?.pending.size ?? 0));
  }

  override get isSpent(): boolean {
    return false;
  }

  /** The id of the first entry, if there is one. */
  get firstId(): StreamId {
    return this.log.firstId ?? this.firstIdWhileEmpty;
  }

  /** `id` must be above `lastId`. */
  append(id: StreamId, fields: Bytes[], settings: Settings): void {
    this.log.append(id, fields, settings);
    this.lastId = id;
    this.firstIdWhileEmpty = MIN_ID;
    if (this.entriesAdded < UINT64_MAX) this.entriesAdded++;
    this.news++;
  }

  /** Returns true if the entry was there. */
  delete(id: StreamId): boolean {
    if (!this.log.delete(id)) return false;
    if (id > this.maxDeletedId) this.maxDeletedId = id;
    return true;
  }

  /** The name must be free. */
  addGroup(name: Bytes, lastDeliveredId: StreamId, entriesRead: bigint | undefined): ConsumerGroup {
    const group = new ConsumerGroup(name, lastDeliveredId, entriesRead, this.groupTotal);
    this.groups.add(group);
    return group;
  }

  removeGroup(group: ConsumerGroup): void {
    while (group.releaseOne());
    this.groups.remove(group);
  }

  /** Whether some group has yet to read `id`, or to acknowledge it. */
  isAwaited(id: StreamId): boolean {
    for (const group of this.groups) {
      if (group.lastDeliveredId < id || group.pending.get(id) !== undefined) return true;
    }
    return false;
  }

  /** Takes `id` off every group's pending list. */
  acknowledgeEverywhere(id: StreamId): void {
    for (const group of this.groups) group.acknowledge(id);
  }

  clone(): Stream {
    const copy = new Stream(this.idempotency.clone());
    for (const node of this.log.nodes) copy.log.addNode(node.clone());
    for (const group of this.groups)
      group.copyInto(copy.addGroup(group.name, group.lastDeliveredId, group.entriesRead));
    copy.lastId = this.lastId;
    copy.firstIdWhileEmpty = this.firstIdWhileEmpty;
    copy.maxDeletedId = this.maxDeletedId;
    copy.entriesAdded = this.entriesAdded;
    return copy;
  }

  release(limit: number): number {
    let released = 0;
    while (released < limit && this.releaseOne()) released++;
    return released;
  }

  /** Frees one of Redis's allocations: a whole node, say, or one pending entry. */
  private releaseOne(): boolean {
    const node = this.log.nodes.last;
    const group = this.groups.last;
    if (node !== undefined) this.log.removeNode(node);
    else if (group === undefined) return this.idempotency.releaseOne();
    else if (!group.releaseOne()) this.groups.remove(group);
    return true;
  }
}
