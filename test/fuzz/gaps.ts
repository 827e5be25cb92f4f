// The changes that Redis does not pass on to a replica, and so neither does the engine:
// - The keys of DEBUG POPULATE, and whatever DEBUG RELOAD loads or drops.
// - The zeros that BITFIELD adds when all its writes overflow under FAIL.
// - What PFADD or PFMERGE wrote before it found the value damaged.
// - The delivery count and time of pending entries that a consumer reads again, by XREADGROUP with an id.
// - A consumer that XCLAIM or XAUTOCLAIM creates without giving it an entry.
// - A group's count of entries read, if a wrong ENTRIESREAD has made it higher than the count of entries added.
// - When a consumer was last seen, and a stream's counts of producers and of duplicates.
// - The last entries that MINID ~ removes under DELREF or ACKED.
// - Pending entries that XDELEX with DELREF drops when it deletes no entry.
// - MSETEX with XX, a past deadline and a repeated key. The repeat expires the key, and that DEL makes XX fail on a replica.

import { serverOf } from '../../src/api/engine.js';
import { writePayload } from '../../src/commands/dumps/payloads.js';
import type { Database } from '../../src/keyspace/database.js';
import { writeValue } from '../../src/persistence/values.js';
import type { Reply } from '../../src/protocol/reply.js';
import { Stream } from '../../src/values/stream/stream.js';
import type { Value } from '../../src/values/value.js';
import type { Engine } from '../support/engine-target.js';

/** Whether a command, given in upper case, may have changed more than its effects say. */
type Gap = (words: string[], reply: Reply | undefined) => boolean;

const isEmpty = (reply: unknown): boolean => Array.isArray(reply) && reply.length === 0;
const trimsByReference: Gap = (words, reply) =>
  !(reply instanceof Error) &&
  words.includes('MINID') &&
  words.some((word) => word.startsWith('~')) &&
  (words.includes('DELREF') || words.includes('ACKED'));

const GAPS: Record<string, Gap> = {
  debug: ([, subcommand]) => subcommand === 'POPULATE' || subcommand === 'RELOAD',
  pfadd: (_, reply) => reply instanceof Error && reply.message.startsWith('INVALIDOBJ'),
  pfmerge: (_, reply) => reply instanceof Error && reply.message.startsWith('INVALIDOBJ'),
  bitfield: (_, reply) => Array.isArray(reply) && reply.includes(null),
  xclaim: (_, reply) => isEmpty(reply),
  xautoclaim: (_, reply) => Array.isArray(reply) && isEmpty(reply[1]),
  xreadgroup(words, reply) {
    const operands = words.slice(words.indexOf('STREAMS') + 1);
    return !(reply instanceof Error) && operands.slice(operands.length / 2).some((id) => id !== '>');
  },
  xdelex: (words, reply) => words.includes('DELREF') && Array.isArray(reply) && !reply.includes(1),
  xadd: trimsByReference,
  xtrim: trimsByReference,
};

/** XGROUP SETID, which carries a group's position, lowers a count of entries read that is above the count added. */
function hasReadTooMany(value: Value | undefined): boolean {
  return value instanceof Stream && [...value.groups].some(({ entriesRead = 0n }) => entriesRead > value.entriesAdded);
}

/** The same MSETEX without its condition, if it has stored one key twice with a deadline that has passed. */
function unconditional(db: Database, argv: string[]): string[] | undefined {
  const end = 2 + 2 * Number(argv[1]);
  const keys = argv.slice(2, end).filter((_, i) => i % 2 === 0);
  if (new Set(keys).size === keys.length || !db.contents.isDead(keys[0], db.keyspace.now)) return undefined;
  return argv.filter((word, i) => i < end || !/^xx(?:\0|$)/i.test(word));
}

/** After each such command, adds to the engine's effects a copy of the keys that it may have changed. */
export function fillGaps(engine: Engine): void {
  const server = serverOf(engine);

  function copy(db: Database, key: string): void {
    const value = db.contents.peek(key);
    // The command has not touched a key that is still there but expired, and RESTORE would delete it.
    if (value === undefined || db.contents.isDead(key, server.keyspace.now)) return;
    const payload = writePayload(server, (output) => writeValue(output, value, server.keyspace));
    db.effects!.also(['RESTORE', key, String(db.deadlineOf(key) ?? 0), payload, 'REPLACE', 'ABSTTL']);
  }

  server.commandRan.add((client, command, argv, reply) => {
    const repeated = command.name === 'msetex' && reply === 1 && unconditional(client.db, argv);
    if (repeated) client.db.effects!.also(repeated);
    if (command.name === 'xreadgroup') {
      for (const word of argv) if (hasReadTooMany(client.db.contents.peek(word))) copy(client.db, word);
    }
    if (
      !GAPS[command.name]?.(
        argv.map((word) => word.toUpperCase()),
        reply,
      )
    )
      return;
    if (command.name !== 'debug') {
      for (const word of argv.slice(1)) copy(client.db, word);
      return;
    }
    if (argv[1].toUpperCase() === 'RELOAD' && !(reply instanceof Error)) client.db.effects!.also(['FLUSHALL']);
    for (const db of server.keyspace.databases) db.contents.keys.forEach((_, key) => void copy(db, key));
  });
}
