import type { Bytes } from '../base/bytes.js';
import { Random } from '../base/random.js';
import { Neighbours } from '../replication/neighbours.js';
import type { Replication } from '../replication/replication.js';
import { PubSub } from '../server/messages/pubsub.js';
import { Outlet } from '../server/network/outlet.js';
import type { Server } from '../server/server.js';
import { addressOf, memberAt } from './addresses.js';
import { Failures } from './failures.js';
import { Member, memberOf } from './member.js';
import { followLastSlot, ReplicaMigration } from './replica-migration.js';
import { comeBack, followMastersAgain } from './roles.js';
import { ALL_SLOTS, slotsIn } from './slot-map.js';

const ID_DIGITS = 40;
/** The parameters that decide a node's address. */
const ANNOUNCED = /^cluster-announce-(?:ip|port|tls-port)$/;

/** The nodes of one cluster, and the bus between them. Each has its own slot map, but news takes no time to spread. */
export class Topology {
  /** A node that the others have forgotten is still here, since it can be met again. */
  readonly members: Member[] = [];
  /** The links that replication and MIGRATE use. Its servers are all that were ever members. */
  readonly neighbours = new Neighbours((server) => addressOf(memberOf(server)!));
  readonly failures = new Failures(this.members);
  readonly migration = new ReplicaMigration(this.members);
  readonly useReplication: (server: Server) => Replication;
  private readonly random: Random;

  constructor(seed: number, useReplication: (server: Server) => Replication) {
    this.random = new Random(seed, 'identity');
    this.useReplication = useReplication;
  }

  get currentEpoch(): number {
    return Math.max(...this.members.map(({ epoch }) => epoch));
  }

  get hasReplicas(): boolean {
    return this.members.some(({ master }) => master !== undefined);
  }

  newId(): string {
    return this.random.hex(ID_DIGITS);
  }

  /** The new member knows no other until it is introduced. */
  join(server: Server): Member {
    const member = new Member(server, this, this.newId(), this.newId());
    this.members.push(member);
    server.timers.setBy(this.members[0].server.timers);
    this.neighbours.add(server);
    // A client may know a node by another name for this machine, and give that to MIGRATE.
    server.use(Outlet).add((address, caller) => {
      const target = memberAt(member, address);
      return target && this.neighbours.dial(server, addressOf(target), caller);
    }, 'in-process');
    // A replica gets in, whatever password the clients need.
    server.clientConnected.add((client) => {
      client.isTrusted ||= client.peer.link !== undefined;
    });
    server.config.changed.add((name) => {
      if (ANNOUNCED.test(name)) followMastersAgain(member);
      else if (name.startsWith('cluster-')) this.failures.review(member);
    });
    return member;
  }

  /** Gives `member` the highest epoch, so that its claims win. Returns false if it had that already. */
  bumpEpoch(member: Member): boolean {
    if (member.epoch > 0 && member.epoch === this.currentEpoch) return false;
    member.epoch = this.currentEpoch + 1;
    return true;
  }

  /** Changes the owner of `slots` in one node's map. The others follow only if that makes it the best claim. */
  assign(member: Member, slots: readonly number[], owner: Member | undefined): void {
    const isFirst = owner === member && !member.slots.counts.has(member);
    if (isFirst) member.expectsReplica = member.replicas.length === 0 && this.hasReplicas;
    for (const slot of slots) member.slots.assign(slot, owner);
    this.gossip(member, slots);
  }

  /** CLUSTER SETSLOT NODE, once its checks are passed. */
  settleSlot(member: Member, slot: number, owner: Member): void {
    if (member.keyCountIn(slot) === 0) member.migrating.delete(slot);
    if (owner === member && member.importing.delete(slot)) this.bumpEpoch(member);
    const loser = member.slots.ownerOf(slot);
    this.assign(member, [slot], owner);
    followLastSlot(member, loser, owner);
  }

  /** Brings every node that is up to agree with the best claim to each of `slots`, if it knows the claimant. */
  gossip(sender: Member, slots: readonly number[] = slotsIn(ALL_SLOTS)): void {
    const listeners = this.members.filter((member) => !member.isDown);
    const claimants = this.members.filter(({ master }) => !master).sort((a, b) => b.epoch - a.epoch);
    const losses: [Member, number][] = [];
    const changes = new Map<Member, [loser: Member, taker: Member]>();
    for (const slot of slots) {
      const claims = claimants.filter((member) => member.owns(slot));
      for (const member of listeners) {
        const winner = claims.find((claimant) => member.known.has(claimant));
        if (winner === undefined || winner.isDown) continue;
        if (member.slots.ownerOf(slot) === winner || member.importing.has(slot)) continue;
        if (member.owns(slot) && member.keyCountIn(slot) > 0) losses.push([member, slot]);
        const loser = member.master ?? member;
        if (member.slots.ownerOf(slot) === loser) changes.set(member, [loser, winner]);
        member.slots.assign(slot, winner);
      }
    }
    for (const [member, slot] of losses) member.post(sender, () => dropSlot(member, slot));
    for (const [member, [loser, taker]] of changes) followLastSlot(member, loser, taker.master ?? taker);
    for (const member of listeners) member.noteNews(sender);
    this.migration.review();
  }

  /** A shard channel's message reaches only the master and the replicas of its slot. */
  publish(sender: Member, channel: Bytes, message: Bytes, reach: 'cluster' | 'shard'): void {
    for (const member of reach === 'shard' ? sender.shard : sender.known) {
      const hears = member !== sender && !member.isDown && member.known.has(sender);
      const pubSub = hears ? member.server.used(PubSub) : undefined;
      if (pubSub) member.post(sender, () => pubSub[reach === 'shard' ? 'publishToShard' : 'publish'](channel, message));
    }
  }

  setDown(member: Member, isDown: boolean): void {
    if (member.isDown === isDown) return;
    if (!this.members.includes(member)) throw new Error('The node has been removed from its cluster');
    member.downSince = isDown ? member.server.timers.now() : undefined;
    if (!isDown) {
      member.health = 'up';
      comeBack(member);
    }
    this.failures.assess();
    member.server.setStopped(isDown);
    this.failures.review(member);
    this.gossip(member);
  }
}

/** A node that hears that its slot is another's deletes what it still holds there, with no notification. */
function dropSlot(member: Member, slot: number): void {
  for (const key of member.keysIn(slot)) member.server.keyspace.databases[0].disown(key);
}
