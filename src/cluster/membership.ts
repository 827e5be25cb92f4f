// Which nodes know each other.
import type { Member } from './member.js';
import { actOnRole } from './roles.js';

/** CLUSTER MEET. Each brings along all the nodes that it knows. */
export function introduce(members: readonly Member[]): void {
  const all = new Set(members.flatMap(({ known }) => [...known]));
  for (const member of all) for (const other of all) member.known.add(other);
  members[0].topology.gossip(members[0]);
}

/** CLUSTER FORGET, which spreads to every node but the stranger's own replicas. Its slots are left with no owner. */
export function forget(sender: Member, stranger: Member): void {
  stranger.forgottenAt = sender.server.timers.now();
  const others = [...sender.known].filter((member) => member !== stranger && member.master !== stranger);
  for (const member of others) dropFrom(member, stranger);
  for (const member of others) member.noteNews(sender);
}

/** CLUSTER RESET, which leaves a master with no slots that knows no other node. After a hard one nobody knows it. */
export function reset(member: Member, isHard: boolean): void {
  const { topology } = member;
  const wasReplica = member.master !== undefined;
  member.handover?.end();
  if (isHard) forget(member, member);
  for (const other of [...member.known]) dropFrom(member, other);
  member.known.add(member);
  member.master = undefined;
  member.expectsReplica = false;
  if (isHard) Object.assign(member, { id: topology.newId(), epoch: 0, forgottenAt: undefined });
  if (isHard || wasReplica) member.shardId = topology.newId();
  actOnRole(member, member);
  if (wasReplica) member.post(member, () => member.server.keyspace.flush(undefined, 'inline'));
  member.noteNews(member);
}

/** Takes a stopped node out for good. */
export function remove(member: Member): void {
  const { members, failures } = member.topology;
  members.splice(members.indexOf(member), 1);
  for (const other of members) {
    dropFrom(other, member);
    if (other.successor === member) other.successor = member.master ?? member.successor;
  }
  failures.review(member);
}

function dropFrom(member: Member, stranger: Member): void {
  member.known.delete(stranger);
  member.slots.handOver(stranger, undefined);
  for (const moves of [member.migrating, member.importing]) {
    for (const [slot, other] of moves) if (other === stranger) moves.delete(slot);
  }
}
