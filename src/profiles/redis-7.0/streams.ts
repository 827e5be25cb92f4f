// A consumer group's counts, as they were before trimming was taken into account.
import { MIN_ID, type StreamId } from '../../values/stream/id.js';
import type { StreamProgress } from '../../values/stream/progress.js';
import type { Stream } from '../../values/stream/stream.js';

function hasGapsFrom({ size, maxDeletedId, firstId }: Stream, id: StreamId): boolean {
  return size > 0 && maxDeletedId !== MIN_ID && maxDeletedId >= firstId && maxDeletedId >= id;
}

function entriesUpTo({ entriesAdded, lastId, maxDeletedId, firstId, size }: Stream, id: StreamId): bigint | undefined {
  if (entriesAdded === 0n || id === lastId || (size === 0 && id < lastId)) return entriesAdded;
  if (id > lastId || id > firstId || (maxDeletedId !== MIN_ID && maxDeletedId >= firstId)) return undefined;
  return entriesAdded - BigInt(size) + (id === firstId ? 1n : 0n);
}

export const streamProgress: StreamProgress = {
  lagOf(stream, { entriesRead, lastDeliveredId }) {
    if (stream.entriesAdded === 0n) return 0n;
    const counted = hasGapsFrom(stream, lastDeliveredId) ? undefined : entriesRead;
    const read = counted ?? entriesUpTo(stream, lastDeliveredId);
    return read === undefined ? undefined : stream.entriesAdded - read;
  },
  advanceGroup(stream, group, id) {
    if (group.entriesRead !== undefined && !hasGapsFrom(stream, id)) group.countRead();
    else if (stream.entriesAdded !== 0n) group.entriesRead = entriesUpTo(stream, id);
    group.lastDeliveredId = id;
  },
};
