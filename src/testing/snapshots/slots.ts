import type { Member } from '../../cluster/member.js';
import { actOnRole } from '../../cluster/roles.js';
import { ALL_SLOTS, type SlotRange, slotsIn } from '../../cluster/slot-map.js';

/** One node's part in its cluster. Nodes are named by their places, so that it fits another cluster too. */
export interface SavedSlots {
  readonly owners: readonly [range: SlotRange, node: number][];
  readonly migrating: readonly [slot: number, node: number][];
  readonly importing: readonly [slot: number, node: number][];
  readonly known: readonly number[];
  /** -1 for none. */
  readonly master: number;
  readonly successor: number;
  readonly shardId: string;
  readonly lag: number;
  readonly epoch: number;
  readonly health: Member['health'];
  /** For how many ms it had been stopped, if it was. */
  readonly downFor: number | undefined;
  readonly expectsReplica: boolean;
  /** For how many ms it had lacked a replica that it should get, if it did. */
  readonly orphanedFor: number | undefined;
}

export function saveSlots(member: Member): SavedSlots {
  const {
    topology,
    server,
    slots,
    migrating,
    importing,
    shardId,
    epoch,
    health,
    downSince,
    expectsReplica,
    orphanedAt,
  } = member;
  const placeOf = (node: Member | undefined): number => topology.members.indexOf(node!);
  return {
    owners: slots.runs().map(({ range, owner }) => [range, placeOf(owner)]),
    migrating: Array.from(migrating, ([slot, node]) => [slot, placeOf(node)]),
    importing: Array.from(importing, ([slot, node]) => [slot, placeOf(node)]),
    known: Array.from(member.known, placeOf),
    master: placeOf(member.master),
    successor: placeOf(member.successor),
    shardId,
    lag: topology.neighbours.lags.get(server) ?? 0,
    epoch,
    health,
    downFor: downSince === undefined ? undefined : server.timers.now() - downSince,
    expectsReplica,
    orphanedFor: orphanedAt === undefined ? undefined : server.timers.now() - orphanedAt,
  };
}

/** Must come before the data: a node that starts hears the others' claims, and drops keys that are not its own. */
export function restoreSlots(members: readonly Member[], saved: readonly SavedSlots[]): void {
  if (members.length === 0) return;
  const { migration, failures } = members[0].topology;
  // On the way, the nodes pass through states that mean nothing.
  migration.pausedFor(() => restoreMembers(members, saved));
  failures.review(members[0]);
  for (const member of members) member.noteNews(member);
}

function restoreMembers(members: readonly Member[], saved: readonly SavedSlots[]): void {
  restoreRoles(members, saved);
  for (const [i, member] of members.entries()) member.topology.setDown(member, saved[i].downFor !== undefined);
  for (const [i, member] of members.entries()) {
    const { owners, successor, epoch, health, downFor, expectsReplica, orphanedFor } = saved[i];
    for (const slot of slotsIn(ALL_SLOTS)) member.slots.assign(slot, undefined);
    for (const [range, node] of owners) for (const slot of slotsIn(range)) member.slots.assign(slot, members[node]);
    for (const way of ['migrating', 'importing'] as const) {
      member[way].clear();
      for (const [slot, node] of saved[i][way]) member[way].set(slot, members[node]);
    }
    Object.assign(member, { successor: members[successor], epoch, health, expectsReplica });
    member.orphanedAt = orphanedFor === undefined ? undefined : member.server.timers.now() - orphanedFor;
    if (downFor !== undefined) member.downSince = member.server.timers.now() - downFor;
  }
}

/** Every node runs for a moment, since a replica that has never had its master cannot take over from it. */
function restoreRoles(members: readonly Member[], saved: readonly SavedSlots[]): void {
  const { topology } = members[0];
  for (const member of members) member.handover?.end();
  if (topology.hasReplicas || saved.some(({ master }) => master >= 0)) {
    for (const member of members) topology.setDown(member, false);
  }
  for (const [i, member] of members.entries()) {
    const { known, master, shardId, lag } = saved[i];
    member.known.clear();
    for (const node of known) member.known.add(members[node]);
    Object.assign(member, { master: members[master], successor: undefined, shardId });
    topology.neighbours.lags.set(member.server, lag);
  }
  for (const member of members) actOnRole(member, member);
}
