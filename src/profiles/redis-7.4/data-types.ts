import { keyword } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { INT64_MAX } from '../../base/integers.js';
import { readIntegerBetween } from '../../commands/arguments.js';
import { readFieldDeadline, type TimeOption } from '../../commands/hashes/field-arguments.js';
import { HashValue } from '../../values/hash/hash.js';
import { integerOf } from '../../values/string/string.js';
import { around, before, muting, onReply, printingDoubles, rewording, withoutFields } from '../overrides.js';

const TIME_OPTIONS: Readonly<Record<string, TimeOption>> = {
  hexpire: 'ex',
  hpexpire: 'px',
  hexpireat: 'exat',
  hpexpireat: 'pxat',
};
const SHARED_INTEGERS = 10_000;
const SHARED_REFERENCE_COUNT = 2 ** 31 - 1;

/** One condition at most, then FIELDS, and nothing after the fields. */
export const fieldsComeLast = before(Object.keys(TIME_OPTIONS).join(' '), ({ db }, argv, name) => {
  const value = db.lookup(argv[1], false);
  if (value !== undefined && !(value instanceof HashValue)) return;
  readFieldDeadline(argv[2], TIME_OPTIONS[name], db.keyspace.now, name);
  const at = /^(?:nx|xx|gt|lt)$/.test(keyword(argv[3])) ? 4 : 3;
  if (keyword(argv[at]) !== 'fields') {
    throw new ReplyError('ERR Mandatory argument FIELDS is missing or not at the right position');
  }
  const count = readIntegerBetween(argv[at + 1], 1, INT64_MAX, 'ERR Parameter `numFields` should be greater than 0');
  if (count !== argv.length - at - 2)
    throw new ReplyError('ERR The `numfields` parameter must match the number of arguments');
});

export const coordinatesWith17Decimals = printingDoubles(
  'geopos geosearch georadius georadius_ro georadiusbymember georadiusbymember_ro',
  (value) => value.toFixed(17).replace(/\.?0+$/, ''),
);

/** All keys that hold one small integer point to one object, unless eviction needs each key's own last use. */
export const sharedIntegers = onReply('object|refcount', (reply, { db, server: { settings } }, argv) => {
  const integer = integerOf(db.contents.peek(argv[2]));
  const mayShare = settings.maxmemory === 0 || !/-l[rf]u$/.test(settings['maxmemory-policy']);
  return mayShare && integer !== undefined && integer >= 0 && integer < SHARED_INTEGERS
    ? SHARED_REFERENCE_COUNT
    : reply;
});

export const streamsWithoutIdempotency = withoutFields(
  'xinfo|stream',
  'idmp-duration idmp-maxsize pids-tracked iids-tracked iids-added iids-duplicates nacked-count',
);

export const unbalancedStreams = rewording('xread', ["an ID, '+', or", 'an ID or']);

/** With REPLACE the old key is not looked up, so one that has expired goes without the event. */
export const restoringOverExpiredKeys = around('restore restore-asking', (client, argv, run) =>
  argv.slice(4).some((word) => keyword(word) === 'replace')
    ? muting(client, 'expired', () => run(client, argv))
    : run(client, argv),
);
