import type { Bytes } from '../../base/bytes.js';
import { UINT64_MAX } from '../../base/integers.js';
import type { GroupFixture, Named, PendingFixture, StreamFixture, Text, Whole } from '../fixture-format.js';
import type { FixtureReader, FixtureWriter } from '../type.js';
import type { Consumer, ConsumerGroup } from './group.js';
import { formatId, MIN_ID, parseId, type StreamId } from './id.js';
import { Stream } from './stream.js';

export function readFixture(fixture: StreamFixture, read: FixtureReader): Stream {
  const { settings } = read.context;
  const stream = Stream.empty(settings);
  read.list('stream', fixture.stream, (entry) => {
    read.checkFields(entry, ['id', 'fields']);
    const id = readId('id', entry.id);
    if (id <= stream.lastId) throw new RangeError(`id must be above ${formatId(stream.lastId)}`);
    const fields = read.named('fields', entry.fields, (name, value) => [read.text(name), read.text(value)]).flat();
    if (fields.length === 0) throw new RangeError('An entry needs at least one field');
    stream.append(id, fields, settings);
  });
  readCounters(stream, fixture);
  read.named('groups', fixture.groups ?? {}, (name, group) => readGroup(stream, name, group, read));
  return stream;
}

function readId(name: string, text: string): StreamId {
  const id = typeof text === 'string' ? parseId(text) : undefined;
  if (id === undefined) throw new TypeError(`${name} must be a stream id, such as '1-0'`);
  return id;
}

/** A command can set such a count to 2^63 - 1, and it then goes on growing. */
function readCount(name: string, count: Whole): bigint {
  const isWhole = typeof count !== 'object' && /^(?:0|[1-9]\d{0,19})$/.test(String(count));
  if (isWhole && BigInt(String(count)) <= UINT64_MAX) return BigInt(String(count));
  throw new RangeError(`${name} must be a whole number from 0 to 2^64 - 1`);
}

function readCounters(stream: Stream, fixture: StreamFixture): void {
  const lastId = fixture.lastId === undefined ? stream.lastId : readId('lastId', fixture.lastId);
  if (lastId < stream.lastId) throw new RangeError("lastId is below the last entry's id");
  stream.lastId = lastId;
  stream.entriesAdded = readCount('entriesAdded', fixture.entriesAdded ?? stream.size);
  if (stream.entriesAdded < stream.size) throw new RangeError('entriesAdded is below the number of entries');
  stream.maxDeletedId = readId('maxDeletedId', fixture.maxDeletedId ?? '0');
  if (stream.maxDeletedId > lastId) throw new RangeError('maxDeletedId is above lastId');
}

function readGroup(stream: Stream, nameText: Text, fixture: GroupFixture, read: FixtureReader): void {
  read.checkFields(fixture, ['lastId', 'entriesRead', 'consumers', 'pending']);
  const name = read.text(nameText);
  if (stream.groups.get(name)) throw new RangeError('The group is given twice');
  const entriesRead = fixture.entriesRead === undefined ? undefined : readCount('entriesRead', fixture.entriesRead);
  const group = stream.addGroup(name, MIN_ID, entriesRead);
  read.list('consumers', fixture.consumers ?? [], (consumer) => consumerOf(group, consumer, read));
  read.list('pending', fixture.pending ?? [], (pending) => readPending(group, pending, read));
  group.lastDeliveredId =
    fixture.lastId === undefined ? (group.pending.last?.id ?? MIN_ID) : readId('lastId', fixture.lastId);
}

function readPending(group: ConsumerGroup, fixture: PendingFixture, read: FixtureReader): void {
  read.checkFields(fixture, ['id', 'consumer', 'idle', 'deliveries']);
  const id = readId('id', fixture.id);
  if (group.pending.get(id)) throw new RangeError('The id is given twice');
  const deliveredAt = Math.max(0, read.context.now - Number(read.whole('idle', fixture.idle ?? 0)));
  const owner = fixture.consumer === undefined ? undefined : consumerOf(group, fixture.consumer, read);
  if (owner) owner.activeTime = Math.max(owner.activeTime, deliveredAt);
  group.assign(id, owner, owner ? deliveredAt : 0, read.whole('deliveries', fixture.deliveries ?? 1));
}

function consumerOf(group: ConsumerGroup, text: Text, read: FixtureReader): Consumer {
  const name = read.text(text);
  return group.consumers.get(name) ?? group.addConsumer(name, read.context.now);
}

export function writeFixture(stream: Stream, write: FixtureWriter): StreamFixture {
  const { lastId, entriesAdded, maxDeletedId, groups, log } = stream;
  return {
    stream: log.range().map(({ id, fields }) => ({ id: formatId(id), fields: writeFields(fields, write) })),
    ...(lastId !== (log.last?.id ?? MIN_ID) && { lastId: formatId(lastId) }),
    ...(entriesAdded !== BigInt(log.size) && { entriesAdded: write.whole(entriesAdded) }),
    ...(maxDeletedId !== MIN_ID && { maxDeletedId: formatId(maxDeletedId) }),
    ...(groups.size > 0 && {
      groups: write.sorted(Array.from(groups, (group) => [group.name, writeGroup(group, write)])),
    }),
  };
}

/** An object would merge a repeated field, and move one named like an index to the front. */
function writeFields(fields: readonly Bytes[], write: FixtureWriter): Named<string> {
  const pairs: [string, string][] = [];
  for (let i = 0; i < fields.length; i += 2) pairs.push([write.text(fields[i]), write.text(fields[i + 1])]);
  const object = Object.fromEntries(pairs);
  const names = Object.keys(object);
  return pairs.every(([name], i) => name === names[i]) ? object : pairs;
}

function writeGroup(group: ConsumerGroup, write: FixtureWriter): GroupFixture {
  return {
    lastId: formatId(group.lastDeliveredId),
    ...(group.entriesRead !== undefined && { entriesRead: write.whole(group.entriesRead) }),
    consumers: Array.from(group.consumers, ({ name }) => write.text(name)),
    pending: Array.from(group.pending, ({ id, owner, deliveryTime, deliveryCount }) => ({
      id: formatId(id),
      ...(owner && { consumer: write.text(owner.name) }),
      ...(owner && write.ttls && { idle: Math.max(0, write.now - deliveryTime) }),
      deliveries: write.whole(deliveryCount),
    })),
  };
}
