// Some commands name a key or a slot without declaring it. No node redirects them, so the client must pick the node.
import { type Bytes, keyword } from '../base/bytes.js';
import { parseInt64 } from '../base/integers.js';
import { SLOT_COUNT, slotOf } from '../base/slots.js';
import type { Member } from '../cluster/member.js';
import type { Command } from '../server/declarations/command-table.js';

const WITH_ONE_KEY = /^(?:json\.debug memory|debug (?:object|htstats-key))$/;
const WITH_A_SLOT = /^cluster\|(?:count|get)keysinslot$/;

/** The nodes that hold what such a command asks about, as far as `asker` knows. None for any other command. */
export function undeclaredTargets(asker: Member, { name }: Command, argv: readonly Bytes[]): Member[] {
  if (argv.length < 3) return [];
  const request = `${name} ${keyword(argv[1])}`;
  const keys = request === 'debug digest-value' ? argv.slice(2) : WITH_ONE_KEY.test(request) ? [argv[2]] : [];
  const slot = WITH_A_SLOT.test(name) ? Number(parseInt64(argv[2])) : Number.NaN;
  const targets =
    slot >= 0 && slot < SLOT_COUNT ? [asker.slots.ownerOf(slot)] : keys.map((key) => holderOf(asker, key));
  return [...new Set(targets)].filter((target) => target !== undefined);
}

/** While a slot moves, a key that its owner lacks is on the node that the slot goes to. */
function holderOf(asker: Member, key: Bytes): Member | undefined {
  const slot = slotOf(key);
  const owner = asker.slots.ownerOf(slot);
  const isHere = owner?.server.keyspace.databases[0].contents.peek(key) !== undefined;
  return isHere ? owner : (owner?.migrating.get(slot) ?? owner);
}
