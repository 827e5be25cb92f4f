import type { Bytes } from '../../base/bytes.js';
import { addInt64, type Int64, UINT64_MAX } from '../../base/integers.js';
import { SortedList } from '../../structures/sorted-list.js';
import { allocatedStringBytes } from '../memory.js';
import { idOf, type StreamId, sequenceOf } from './id.js';

/** An entry that a group has handed out and that nobody has acknowledged yet. */
export interface PendingEntry {
  readonly id: StreamId;
  /** Nobody, once XNACK has released the entry. */
  owner: Consumer | undefined;
  /** Unix milliseconds; 0 for a released entry. */
  deliveryTime: number;
  deliveryCount: Int64;
  /** Its key in `ConsumerGroup.claimOrder`. */
  rank: bigint;
}

export interface Consumer {
  readonly name: Bytes;
  readonly pending: SortedList<StreamId, PendingEntry>;
  /** When it last tried to read or claim. */
  seenTime: number;
  /** When it last got an entry, or NEVER. */
  activeTime: number;
}

export const NEVER = -1;

// Measured on Redis. A group or consumer comes with radix trees of its own, and its name is a key in another.
const GROUP_BYTES = 176;
const CONSUMER_BYTES = 96;
const PENDING_ENTRY_BYTES = 80;

/** An id's share of one radix tree. The first id of a millisecond needs a branch; the next ones only a leaf. */
function indexBytes(id: StreamId): number {
  return sequenceOf(id) === 0n ? 68 : 34;
}

function consumerBytes(name: Bytes): number {
  return CONSUMER_BYTES + allocatedStringBytes(name.length) + name.length;
}

function pendingBytes({ id, owner }: PendingEntry): number {
  return PENDING_ENTRY_BYTES + indexBytes(id) * (owner === undefined ? 1 : 2);
}

export function nameOf(item: { readonly name: Bytes }): Bytes {
  return item.name;
}

/** The count stops at the largest 64-bit integer, which is also how XNACK FATAL marks an entry. */
export function oneMoreDelivery({ deliveryCount }: Pick<PendingEntry, 'deliveryCount'>): Int64 {
  return addInt64(deliveryCount, 1) ?? deliveryCount;
}

/** A released entry counts as idle for ever. */
export function hasIdledFor({ owner, deliveryTime }: PendingEntry, minIdle: number, now: number): boolean {
  return owner === undefined || minIdle <= 0 || now - deliveryTime >= minIdle;
}

/** A consumer group. Read its lists freely; change them only through its methods, which keep them in step. */
export class ConsumerGroup {
  readonly name: Bytes;
  lastDeliveredId: StreamId;
  /** How many entries the stream had ever had up to `lastDeliveredId`, if that is known. */
  entriesRead: bigint | undefined;
  readonly consumers = new SortedList<Bytes, Consumer>(nameOf);
  readonly pending = new SortedList<StreamId, PendingEntry>(idOf);
  /** The pending entries again: released ones first, then the longest idle. Ties keep their order of arrival. */
  readonly claimOrder = new SortedList<bigint, PendingEntry>((entry) => entry.rank);
  releasedCount = 0;
  private arrivals = 0n;
  /** The stream's running total for all its groups. */
  private readonly total: { bytes: number };

  constructor(name: Bytes, lastDeliveredId: StreamId, entriesRead: bigint | undefined, total: { bytes: number }) {
    this.name = name;
    this.lastDeliveredId = lastDeliveredId;
    this.entriesRead = entriesRead;
    this.total = total;
    total.bytes += GROUP_BYTES + name.length;
  }

  addConsumer(name: Bytes, seenTime: number, activeTime = NEVER): Consumer {
    const consumer = { name, pending: new SortedList<StreamId, PendingEntry>(idOf), seenTime, activeTime };
    this.consumers.add(consumer);
    this.total.bytes += consumerBytes(name);
    return consumer;
  }

  /** Its pending entries go with it. */
  removeConsumer(consumer: Consumer): void {
    while (consumer.pending.size > 0) this.acknowledge(consumer.pending.last!.id);
    this.consumers.remove(consumer);
    this.total.bytes -= consumerBytes(consumer.name);
  }

  /** In a dump, the largest 64-bit count means that it is unknown, so the count stops short of that. */
  countRead(): void {
    if (this.entriesRead !== undefined && this.entriesRead < UINT64_MAX - 1n) this.entriesRead++;
  }

  /** Makes `id` pending for `owner`, whether or not it was pending before. */
  assign(id: StreamId, owner: Consumer | undefined, deliveryTime: number, deliveryCount: Int64): void {
    const place = owner === undefined ? 0n : BigInt(deliveryTime) + 1n;
    const rank = (place << 64n) + this.arrivals++;
    let entry = this.pending.get(id);
    if (entry === undefined) {
      entry = { id, owner, deliveryTime, deliveryCount, rank };
      this.pending.add(entry);
    } else {
      this.detach(entry);
      Object.assign(entry, { owner, deliveryTime, deliveryCount, rank });
    }
    if (owner === undefined) this.releasedCount++;
    else owner.pending.add(entry);
    this.claimOrder.add(entry);
    this.total.bytes += pendingBytes(entry);
  }

  /** Returns true if `id` was pending. */
  acknowledge(id: StreamId): boolean {
    const entry = this.pending.get(id);
    if (entry === undefined) return false;
    this.detach(entry);
    this.pending.remove(entry);
    return true;
  }

  /** Gives an empty group this one's consumers and pending entries. */
  copyInto(copy: ConsumerGroup): void {
    for (const { name, seenTime, activeTime } of this.consumers) copy.addConsumer(name, seenTime, activeTime);
    for (const { id, owner, deliveryTime, deliveryCount } of this.claimOrder) {
      copy.assign(id, owner && copy.consumers.get(owner.name), deliveryTime, deliveryCount);
    }
  }

  /** Frees a pending entry, or else a consumer, or else the group itself, in which case it returns false. */
  releaseOne(): boolean {
    if (this.pending.size > 0) this.acknowledge(this.pending.last!.id);
    else if (this.consumers.size > 0) this.removeConsumer(this.consumers.last!);
    else {
      this.total.bytes -= GROUP_BYTES + this.name.length;
      return false;
    }
    return true;
  }

  private detach(entry: PendingEntry): void {
    if (entry.owner === undefined) this.releasedCount--;
    else entry.owner.pending.remove(entry);
    this.claimOrder.remove(entry);
    this.total.bytes -= pendingBytes(entry);
  }
}
