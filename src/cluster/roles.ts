// Which node is whose replica. The whole cluster knows of a change at once, and each server then acts on it.
import { replicationOf } from '../replication/replication.js';
import { addressOf } from './addresses.js';
import type { Member } from './member.js';

/** CLUSTER REPLICATE, once its checks are passed. */
export function replicate(member: Member, master: Member): void {
  const followers = [member, ...member.replicas];
  for (const follower of followers) setMaster(follower, master);
  for (const follower of followers) actOnRole(follower, member);
  member.topology.migration.review();
}

/** Gives a replica its master's slots, with whatever data has reached it. The rest of the shard follows it. */
export function promote(replica: Member, sender: Member, at?: number): void {
  const { topology } = replica;
  const former = replica.master!;
  const followers = former.shard.filter((member) => member !== replica && (member !== former || !former.isDown));
  replica.master = undefined;
  replica.expectsReplica = true;
  replica.epoch = topology.currentEpoch + 1;
  // A master that is down goes on being listed as one, with no slots.
  if (former.isDown) former.successor = replica;
  for (const follower of followers) setMaster(follower, replica);
  for (const { slots, known } of topology.members) if (known.has(replica)) slots.handOver(former, replica);
  for (const member of [replica, ...followers]) actOnRole(member, sender);
  for (const member of topology.members) member.noteNews(sender);
  topology.migration.review(at);
}

/** A master that was replaced while it was down becomes a replica, and so loses the writes that it alone had. */
export function comeBack(member: Member): void {
  let next = member.successor;
  if (next === undefined) return;
  while (next.master ?? next.successor) next = next.master ?? next.successor!;
  replicate(member, next);
}

/** Has every replica dial its master again. It learns the master's present address, and catches up whatever its lag. */
export function followMastersAgain(sender: Member): void {
  for (const member of sender.topology.members) if (member.master) actOnRole(member, sender);
}

/** For data that was put in place behind the replicas' backs: has each load all of its master's. */
export function reloadReplicas(sender: Member): void {
  const { members, hasReplicas } = sender.topology;
  for (const member of hasReplicas ? members : []) {
    member.post(sender, () => {
      replicationOf(member.server)?.forgetHistory();
      takeUpRole(member);
    });
  }
}

/** Has the server follow the member's master or, if it has none, stop following. */
export function actOnRole(member: Member, sender: Member): void {
  member.post(sender, () => takeUpRole(member));
}

function takeUpRole({ server, topology, master }: Member): void {
  if (master) topology.useReplication(server).follow(addressOf(master));
  else replicationOf(server)?.promote();
}

function setMaster(member: Member, master: Member): void {
  member.master = master;
  member.successor = undefined;
  member.expectsReplica = false;
  master.expectsReplica = false;
  member.shardId = master.shardId;
  member.migrating.clear();
  member.importing.clear();
}
