import { slotOf } from '../../base/slots.js';
import { ipOf, portOf } from '../../cluster/addresses.js';
import type { Member } from '../../cluster/member.js';
import { label } from '../labels.js';
import type { SlotsView } from './types.js';

const SLOTS_SHOWN = 16;

export function addressOf(member: Member): string {
  return label(`${ipOf(member)}:${portOf(member)}`);
}

function busiestSlots(members: Member[]): SlotsView['busiest'] {
  const busiest: SlotsView['busiest'] = [];
  members.forEach(({ server }, node) => {
    for (const { size: keyCount, store } of server.keyspace.databases[0].contents.keys.tables) {
      if (keyCount <= (busiest[SLOTS_SHOWN - 1]?.keyCount ?? 0)) continue;
      const slot = slotOf(store.key(1));
      busiest.splice(busiest.findLastIndex((other) => other.keyCount >= keyCount) + 1, 0, { slot, node, keyCount });
      busiest.length = Math.min(busiest.length, SLOTS_SHOWN);
    }
  });
  return busiest;
}

/** The ranges are as `viewer` believes them to be. */
export function slotsView(viewer: Member): SlotsView {
  const { members } = viewer.topology;
  const runs = viewer.slots.runs();
  return {
    node: members.indexOf(viewer),
    nodes: members.map((member) => ({
      address: addressOf(member),
      ranges: runs.filter(({ owner }) => owner === member).map(({ range }) => range),
      keyCount: member.server.keyspace.databases[0].size,
    })),
    moving: members.flatMap(({ migrating }, from) =>
      Array.from(migrating, ([slot, to]) => ({ slot, from, to: members.indexOf(to) })),
    ),
    busiest: busiestSlots(members),
  };
}
