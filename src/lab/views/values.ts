import type { Bytes } from '../../base/bytes.js';
import { formatDouble } from '../../base/doubles.js';
import type { Database } from '../../keyspace/database.js';
import type { Settings } from '../../settings/settings.js';
import { NO_DEADLINE } from '../../structures/deadline-index.js';
import { HashValue } from '../../values/hash/hash.js';
import { ListValue } from '../../values/list/list.js';
import { SetValue } from '../../values/set/set.js';
import { SortedSetValue } from '../../values/sorted-set/sorted-set.js';
import type { Limit } from '../events.js';
import { label } from '../labels.js';
import { ELEMENT_NAMES } from '../wording.js';
import type { FieldsView, ValueView } from './types.js';

const ENTRIES_SHOWN = 12;
const HASHES_SHOWN = 4;
const FIELDS_SHOWN = 6;

/** The types that change their encoding as they grow. */
export type Convertible = HashValue | SetValue | SortedSetValue | ListValue;

export function isConvertible(value: unknown): value is Convertible {
  return [HashValue, SetValue, SortedSetValue, ListValue].some((type) => value instanceof type);
}

/** A field or a member. */
export function entryNameOf(value: unknown): string | undefined {
  return isConvertible(value) ? ELEMENT_NAMES[value.type] : undefined;
}

function isCompact({ encoding }: Convertible): boolean {
  return encoding === 'intset' || encoding.startsWith('listpack');
}

/** What a value must keep within to stay compact: its size first, then the length of an element if that counts. */
export function limitsOf({ type, encoding }: Convertible, settings: Settings): Limit[] {
  const limit = (name: keyof Settings): Limit => ({ name, value: Number(settings[name]) });
  if (type === 'list') return [limit('list-max-listpack-size')];
  if (encoding === 'intset') return [limit('set-max-intset-entries')];
  return [limit(`${type}-max-listpack-entries`), limit(`${type}-max-listpack-value`)];
}

function firstFields(hash: HashValue, count: number): [field: Bytes, value: Bytes][] {
  const fields: [Bytes, Bytes][] = [];
  hash.forEach((value, field) => void (fields.length < count && fields.push([field, value])));
  return fields;
}

function entriesOf(value: Convertible, now: number): ValueView['entries'] {
  if (value instanceof HashValue) {
    return firstFields(value, ENTRIES_SHOWN).map(([field, text]) => {
      const deadline = value.deadlineOf(field);
      return { name: label(field), value: label(text), left: deadline === NO_DEADLINE ? undefined : deadline - now };
    });
  }
  const count = Math.min(value.size, ENTRIES_SHOWN);
  if (value instanceof SortedSetValue) {
    return value.entries(0, count).map(({ member, score }) => ({ name: label(member), value: formatDouble(score) }));
  }
  const elements = value instanceof SetValue ? value.members().slice(0, count) : value.elements(0, count);
  return elements.map((element) => ({ name: label(element) }));
}

export function valueView({ keyspace }: Database, key: Bytes, value: Convertible): ValueView {
  const { type, encoding, size, bytes } = value;
  const limits = limitsOf(value, keyspace.settings);
  const entries = isCompact(value) ? entriesOf(value, keyspace.now) : undefined;
  return { key: label(key), type, encoding, size, bytes, limits, entries };
}

/** A listpack keeps its own fields soonest first. A table has an index beside it. */
function soonestFields(hash: HashValue, count: number): Bytes[] {
  if (hash.table) return hash.tableDeadlines?.soonest(count) ?? [];
  const fields = firstFields(hash, count).map(([field]) => field);
  return fields.filter((field) => hash.deadlineOf(field) !== NO_DEADLINE);
}

/** `latest` is the key in use. The database hears of its deadlines only when the command ends. */
export function fieldsView({ contents, keyspace }: Database, latest: Bytes | undefined): FieldsView | undefined {
  const keys = new Set([...(latest === undefined ? [] : [latest]), ...contents.fieldExpiry.soonest(HASHES_SHOWN)]);
  const hashes = [...keys]
    .flatMap((key) => {
      const hash = contents.peek(key);
      if (!(hash instanceof HashValue) || hash.earliestFieldDeadline === NO_DEADLINE) return [];
      const fields = soonestFields(hash, FIELDS_SHOWN + 1).map((field) => ({
        field: label(field),
        left: hash.deadlineOf(field) - keyspace.now,
      }));
      const hasMore = fields.length > FIELDS_SHOWN;
      return { key: label(key), size: hash.size, fields: fields.slice(0, FIELDS_SHOWN), hasMore };
    })
    .sort((a, b) => a.fields[0].left - b.fields[0].left || (a.key < b.key ? -1 : 1));
  return hashes.length === 0 ? undefined : { count: Math.max(hashes.length, contents.fieldExpiry.size), hashes };
}
