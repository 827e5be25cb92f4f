import type { Member } from '../../cluster/member.js';
import { ALL_SLOTS, type SlotRange, slotsIn } from '../../cluster/slot-map.js';

/** One node's part in its cluster. Nodes are named by their places, so that it fits another cluster too. */
export interface SavedSlots {
  readonly owners: readonly [range: SlotRange, node: number][];
  readonly migrating: readonly [slot: number, node: number][];
  readonly importing: readonly [slot: number, node: number][];
  readonly epoch: number;
  readonly health: Member['health'];
}

export function saveSlots({ topology, slots, migrating, importing, epoch, health }: Member): SavedSlots {
  const placeOf = (node: Member): number => topology.members.indexOf(node);
  return {
    owners: slots.runs().map(({ range, owner }) => [range, placeOf(owner)]),
    migrating: Array.from(migrating, ([slot, node]) => [slot, placeOf(node)]),
    importing: Array.from(importing, ([slot, node]) => [slot, placeOf(node)]),
    epoch,
    health,
  };
}

/** Must come before the data: a node that starts hears the others' claims, and drops keys that are not its own. */
export function restoreSlots(members: readonly Member[], saved: readonly SavedSlots[]): void {
  for (const [i, member] of members.entries()) member.topology.setDown(member, saved[i].health !== 'up');
  for (const [i, member] of members.entries()) {
    const { owners, epoch, health } = saved[i];
    for (const slot of slotsIn(ALL_SLOTS)) member.slots.assign(slot, undefined);
    for (const [range, node] of owners) for (const slot of slotsIn(range)) member.slots.assign(slot, members[node]);
    for (const way of ['migrating', 'importing'] as const) {
      member[way].clear();
      for (const [slot, node] of saved[i][way]) member[way].set(slot, members[node]);
    }
    member.epoch = epoch;
    member.health = health;
  }
  for (const member of members) member.noteNews(member);
}
