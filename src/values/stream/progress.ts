import type { ConsumerGroup } from './group.js';
import { MIN_ID, type StreamId } from './id.js';
import type { Stream } from './stream.js';

// A group's lag is the entries ever added less the entries it has read. Both are plain counters, so the answer takes
// no walk; the price is that a deletion ahead of the group, or a jump to an arbitrary id, makes it unknown.

/** How many entries had ever been added up to `id`, where the counters alone can tell. */
export function entriesUpTo(stream: Stream, id: StreamId): bigint | undefined {
  const { entriesAdded, lastId, maxDeletedId, firstId, size } = stream;
  if (entriesAdded === 0n || (size === 0 && id <= lastId)) return entriesAdded;
  if (id !== MIN_ID && id < maxDeletedId) return undefined;
  if (id === lastId) return entriesAdded;
  const hasGaps = maxDeletedId !== MIN_ID && maxDeletedId >= firstId;
  if (id > lastId || id > firstId || hasGaps) return undefined;
  return entriesAdded - BigInt(size) + (id === firstId ? 1n : 0n);
}

function hasGapsFrom(stream: Stream, id: StreamId): boolean {
  return stream.maxDeletedId !== MIN_ID && stream.maxDeletedId >= id;
}

/** How many entries the group has yet to read, if that is known. */
export function lagOf(stream: Stream, group: ConsumerGroup): bigint | undefined {
  const { entriesAdded, maxDeletedId, firstId, size } = stream;
  if (entriesAdded === 0n || size === 0) return 0n;
  if (group.lastDeliveredId < firstId && maxDeletedId < firstId) return BigInt(size);
  const counted = hasGapsFrom(stream, group.lastDeliveredId) ? undefined : group.entriesRead;
  const read = counted ?? entriesUpTo(stream, group.lastDeliveredId);
  return read === undefined ? undefined : entriesAdded - read;
}

/** Moves the group on to `id`, the next entry that it has not read. */
export function advanceGroup(stream: Stream, group: ConsumerGroup, id: StreamId): void {
  const from = group.lastDeliveredId;
  if (group.entriesRead !== undefined && from >= stream.firstId && !hasGapsFrom(stream, from)) group.countRead();
  else if (stream.entriesAdded !== 0n) group.entriesRead = entriesUpTo(stream, id);
  group.lastDeliveredId = id;
}

export interface StreamProgress {
  readonly lagOf: typeof lagOf;
  readonly advanceGroup: typeof advanceGroup;
}
