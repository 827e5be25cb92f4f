// Some commands name a key or a slot without declaring it. No node redirects them, so the client must pick the node.
import { type Bytes, keyword } from '../base/bytes.js';
import { parseInt64 } from '../base/integers.js';
import { SLOT_COUNT, slotOf } from '../base/slots.js';
import type { Member } from '../cluster/member.js';
import type { Command } from '../server/declarations/command-table.js';

const WITH_ONE_KEY = /^(?:json\.debug memory|debug (?:object|htstats-key))$/;

/** The nodes that hold what such a command asks about, as far as `asker` knows. None for any other command. */
export function undeclaredTargets(asker: Member, { name }: Command, argv: readonly Bytes[]): Member[] {
  if (argv.length < 3) return [];
  if (name === 'cluster|countkeysinslot' || name === 'cluster|getkeysinslot') {
    const slot = Number(parseInt64(argv[2]));
    const owner = slot >= 0 && slot < SLOT_COUNT ? asker.slots.ownerOf(slot) : undefined;
    return owner === undefined ? [] : [owner];
  }
  if (name !== 'debug' && name !== 'json.debug') return [];
  const holders = undeclaredKeys(`${name} ${keyword(argv[1])}`, argv).map((key) => holderOf(asker, key));
  return [...new Set(holders)].filter((holder) => holder !== undefined);
}

function undeclaredKeys(request: string, argv: readonly Bytes[]): readonly Bytes[] {
  if (request === 'debug digest-value') return argv.slice(2);
  return WITH_ONE_KEY.test(request) ? [argv[2]] : [];
}

/** While a slot moves, a key that its owner lacks is on the node that the slot goes to. */
function holderOf(asker: Member, key: Bytes): Member | undefined {
  const slot = slotOf(key);
  const owner = asker.slots.ownerOf(slot);
  const isHere = owner?.server.keyspace.databases[0].contents.peek(key) !== undefined;
  return isHere ? owner : (owner?.migrating.get(slot) ?? owner);
}
