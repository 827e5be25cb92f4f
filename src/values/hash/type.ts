import type { Bytes } from '../../base/bytes.js';
import { TYPE } from '../../rdb/format.js';
import { NO_DEADLINE } from '../../structures/deadline-index.js';
import type { HashFixture } from '../fixture-format.js';
import type { FixtureReader, FixtureWriter, ValueType } from '../type.js';
import { HashValue, LATEST_DEADLINE } from './hash.js';
import { hashTypeOf, readHashTable, readHashZipmap, readSmallHash, readValkeyHash, writeHash } from './rdb.js';

function readFixture(
  { hash: fields, fieldPttls = {} }: HashFixture,
  { named, text, whole, context }: FixtureReader,
): HashValue {
  const hash = new HashValue(context);
  named('hash', fields, (field, value) => hash.set(text(field), text(value)));
  named('fieldPttls', fieldPttls, (name, pttl) => {
    const field = text(name);
    const deadline = context.now + Number(whole('A TTL', pttl));
    if (hash.get(field) === undefined) throw new TypeError('The hash has no such field');
    // The longest TTL that was dumped at one time is too long at any later time.
    hash.setDeadline(field, Math.min(deadline, LATEST_DEADLINE));
  });
  return hash;
}

function writeFixture(hash: HashValue, { now, ttls, text, sorted }: FixtureWriter): HashFixture | undefined {
  const fields: [Bytes, string][] = [];
  const pttls: [Bytes, number][] = [];
  hash.forEachWithDeadline((value, field, deadline) => {
    if (now > deadline) return;
    fields.push([field, text(value)]);
    if (ttls && deadline !== NO_DEADLINE) pttls.push([field, deadline - now]);
  });
  if (fields.length === 0) return undefined;
  return { hash: sorted(fields), ...(pttls.length > 0 && { fieldPttls: sorted(pttls) }) };
}

export const hashType: ValueType<HashValue, HashFixture> = {
  digest: (hash, add) =>
    hash.forEachWithDeadline((text, field, deadline) => add([field, text, Number.isFinite(deadline)])),
  rdb: {
    readers: {
      [TYPE.hashZipmap]: readHashZipmap,
      [TYPE.hashZiplist]: readSmallHash,
      [TYPE.hashListpack]: readSmallHash,
      [TYPE.hashTable]: readHashTable,
      [TYPE.draftHashListpackWithDeadlines]: readSmallHash,
      [TYPE.hashListpackWithDeadlines]: readSmallHash,
      [TYPE.draftHashTableWithDeadlines]: readHashTable,
      [TYPE.hashTableWithDeadlines]: readHashTable,
    },
    valkeyReaders: { [TYPE.valkeyHashWithDeadlines]: readValkeyHash },
    layoutOf: hashTypeOf,
    write: writeHash,
  },
  fixture: { properties: ['hash', 'fieldPttls'], read: readFixture, write: writeFixture },
};
