import type { Bytes } from '../../base/bytes.js';
import { arityError, notFiniteError, overflowError, ReplyError } from '../../base/errors.js';
import { addInt64 } from '../../base/integers.js';
import { addLongDoubles, formatLongDouble, isInfinite, parseLongDouble } from '../../base/long-double.js';
import { OK, type Reply } from '../../protocol/reply.js';
import type { Client } from '../../server/clients/client.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { keyAt } from '../../server/declarations/key-specs.js';
import { HashValue } from '../../values/hash/hash.js';
import { readInt64, sizeHint } from '../arguments.js';
import { fieldOf, orCreate } from './access.js';

function setFields({ db }: Client, argv: Bytes[], name: string): number {
  if (argv.length % 2 === 1) throw arityError(name);
  const key = argv[1];
  const hash = orCreate(db, key, db.lookupAs(key, HashValue));
  const fields = new Array<Bytes>(argv.length / 2 - 1);
  let added = 0;
  hash.expect(sizeHint(db, fields.length));
  for (let i = 2; i < argv.length; i += 2) {
    if (hash.set(argv[i], argv[i + 1])) added++;
    fields[i / 2 - 1] = argv[i];
  }
  db.commit(key, hash, fields.length, 'hset', fields);
  return added;
}

function hsetnx({ db }: Client, [, key, field, value]: Bytes[]): Reply {
  const found = db.lookupAs(key, HashValue);
  if (fieldOf(db, key, found, field) !== undefined) return 0;
  const hash = orCreate(db, key, found);
  hash.set(field, value);
  db.commit(key, hash, 1, 'hset', [field]);
  return 1;
}

function hdel({ db }: Client, argv: Bytes[]): Reply {
  const hash = db.lookupAs(argv[1], HashValue);
  if (!hash) return 0;
  const deleted = argv.slice(2).filter((field) => hash.delete(field));
  if (deleted.length > 0) db.commit(argv[1], hash, deleted.length, 'hdel', deleted);
  return deleted.length;
}

/** Replaces a field's number, 0 if there is none, keeping its deadline. */
function increment<N extends Reply>({ db }: Client, [, key, field]: Bytes[], event: string, add: (old: Bytes) => N): N {
  const found = db.lookupAs(key, HashValue);
  const isDead = found?.isDead(field, db.keyspace.expiryTime);
  if (isDead) fieldOf(db, key, found, field);
  // Only the number in an existing field can make `add` throw, so no empty hash is left behind.
  const hash = orCreate(db, key, found);
  let sum!: N;
  const change = (old: Bytes = '0'): Bytes => {
    sum = add(old);
    return String(sum);
  };
  if (isDead) hash.set(field, change(), 'keep');
  else hash.update(field, change);
  db.commit(key, hash, 1, event, [field]);
  return sum;
}

function hincrby(client: Client, argv: Bytes[]): Reply {
  const step = readInt64(argv[3]);
  return increment(client, argv, 'hincrby', (old) => {
    const sum = addInt64(readInt64(old, 'ERR hash value is not an integer'), step);
    if (sum === undefined) throw overflowError();
    return sum;
  });
}

function hincrbyfloat(client: Client, argv: Bytes[]): Reply {
  const step = parseLongDouble(argv[3]);
  if (step === undefined) throw new ReplyError('ERR value is not a valid float');
  if (isInfinite(step)) throw new ReplyError('ERR value is NaN or Infinity');
  const text = increment(client, argv, 'hincrbyfloat', (old) => {
    const value = parseLongDouble(old);
    if (value === undefined) throw new ReplyError('ERR hash value is not a float');
    const sum = addLongDoubles(value, step);
    if (sum === undefined) throw notFiniteError();
    return formatLongDouble(sum);
  });
  // Another machine might round the sum differently.
  client.db.effects?.instead(['HSETEX', argv[1], 'KEEPTTL', 'FIELDS', '1', argv[2], text]);
  return text;
}

const SETTING = { flags: ['write', 'denyoom', 'fast'], categories: ['hash'], keys: [keyAt(1, 'RW update')] } as const;
const INCREMENTING = { ...SETTING, usage: 'key field increment', arity: 4, keys: [keyAt(1, 'RW access update')] };

export const writingCommands: CommandSpec[] = [
  {
    ...SETTING,
    name: 'hset',
    usage: 'key field value [field value ...]',
    summary: 'Sets fields, clearing their TTLs, and counts the new ones.',
    arity: -4,
    run: (client, argv) => setFields(client, argv, 'hset'),
  },
  {
    ...SETTING,
    name: 'hmset',
    usage: 'key field value [field value ...]',
    summary: 'Like HSET, but answers OK.',
    arity: -4,
    run(client, argv) {
      setFields(client, argv, 'hmset');
      return OK;
    },
  },
  {
    ...SETTING,
    name: 'hsetnx',
    usage: 'key field value',
    summary: 'Sets a field unless it exists.',
    arity: 4,
    keys: [keyAt(1, 'RW insert')],
    run: hsetnx,
  },
  {
    name: 'hdel',
    usage: 'key field [field ...]',
    summary: 'Deletes fields, and the key with the last one.',
    arity: -3,
    flags: ['write', 'fast'],
    categories: ['hash'],
    keys: [keyAt(1, 'RW delete')],
    run: hdel,
  },
  { ...INCREMENTING, name: 'hincrby', summary: "Adds to a field's integer.", run: hincrby },
  { ...INCREMENTING, name: 'hincrbyfloat', summary: "Adds to a field's decimal number.", run: hincrbyfloat },
];
