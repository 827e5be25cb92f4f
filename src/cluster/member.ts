import type { Bytes } from '../base/bytes.js';
import { SLOT_COUNT, slotOf } from '../base/slots.js';
import { push } from '../protocol/reply.js';
import { replicationOf } from '../replication/replication.js';
import { Blocking } from '../server/blocking/blocking.js';
import { PubSub } from '../server/messages/pubsub.js';
import type { Server } from '../server/server.js';
import type { Handover } from './handover.js';
import { Routing } from './routing.js';
import { SlotMap } from './slot-map.js';
import type { Topology } from './topology.js';

const members = new WeakMap<Server, Member>();

/** Undefined outside cluster mode. */
export function memberOf(server: Server): Member | undefined {
  return members.get(server);
}

/** One server's part in a cluster. */
export class Member {
  readonly server: Server;
  readonly topology: Topology;
  id: string;
  shardId: string;
  /** The nodes that it knows of, itself included. */
  readonly known = new Set<Member>([this]);
  /** When CLUSTER FORGET last named it. */
  forgottenAt: number | undefined = undefined;
  /** Defined for a replica. */
  master: Member | undefined = undefined;
  /** For a master that is down: the replica that has taken its place. */
  successor: Member | undefined = undefined;
  /** Defined on a replica while its CLUSTER FAILOVER is under way. */
  handover: Handover | undefined = undefined;
  readonly routing: Routing;
  readonly slots = new SlotMap<Member>();
  /** Slots on their way out, with the node that each goes to. */
  readonly migrating = new Map<number, Member>();
  /** Slots on their way in, with the node that each comes from. */
  readonly importing = new Map<number, Member>();
  /** Of two nodes that claim a slot, the one with the higher epoch has it. */
  epoch = 0;
  /** Defined while it is stopped. */
  downSince: number | undefined = undefined;
  /** What the others believe: `up` until they notice, and `suspected` while too few masters are left to agree. */
  health: 'up' | 'suspected' | 'failed' = 'up';
  /** For a master with no replica: it was promoted, or got its first slot where other masters have replicas. */
  expectsReplica = false;
  /** Since when it has been a master that lacks a working replica and should get one. */
  orphanedAt: number | undefined = undefined;
  private inbox: (() => void)[] = [];
  private hasNews = false;

  constructor(server: Server, topology: Topology, id: string, shardId: string) {
    this.server = server;
    this.topology = topology;
    this.id = id;
    this.shardId = shardId;
    this.routing = new Routing(this);
    members.set(server, this);
    server.gates.set('routing', this.routing);
    server.afterwards.add('cluster', () => this.catchUp());
    server.config.changed.add((name) => name === 'cluster-require-full-coverage' && this.noteNews(this));
  }

  get isDown(): boolean {
    return this.downSince !== undefined;
  }

  /** Whether the keys that it holds are the cluster's own, and no copy of them. */
  get isMaster(): boolean {
    return this.master === undefined && this.successor === undefined;
  }

  get replicas(): Member[] {
    return this.topology.members.filter(({ master }) => master === this);
  }

  /** Its master, or itself if it is one, and then the replicas. */
  get shard(): Member[] {
    const master = this.master ?? this;
    return [master, ...master.replicas];
  }

  /** How many bytes of its shard's stream of writes it has. */
  get offset(): number {
    return replicationOf(this.server)?.history.offset ?? 0;
  }

  /** Whether it is up, and so are more than half of the masters that serve slots. */
  get canWinVote(): boolean {
    return !this.isDown && this.holdsForMostMasters(({ isDown }) => !isDown);
  }

  /** Redis's `cluster_state`. */
  get isClusterOk(): boolean {
    if (this.slots.assigned === SLOT_COUNT && this.topology.failures.count === 0) return true;
    const isCovered = this.slots.assigned === SLOT_COUNT && this.slotCountWhere('failed') === 0;
    if (!isCovered && this.server.settings['cluster-require-full-coverage']) return false;
    return this.holdsForMostMasters(({ health }) => health === 'up');
  }

  slotCountWhere(health: Member['health']): number {
    let total = 0;
    for (const [owner, count] of this.slots.counts) if (owner.health === health) total += count;
    return total;
  }

  owns(slot: number): boolean {
    return this.slots.ownerOf(slot) === this;
  }

  /** Whether it or its master owns the slot, or it is importing it. */
  serves(slot: number): boolean {
    return this.slots.ownerOf(slot) === (this.master ?? this) || this.importing.has(slot);
  }

  /** Whether it admits to the keys that it holds in the slot. */
  shows(slot: number): boolean {
    return this.serves(slot) || this.server.keyspace.dialect.listsForeignKeys === true;
  }

  /** Dead keys count until something removes them. */
  keyCountIn(slot: number): number {
    return this.server.keyspace.databases[0].contents.keys.tableAt(slot)?.size ?? 0;
  }

  keysIn(slot: number, most = Number.POSITIVE_INFINITY): Bytes[] {
    const table = this.server.keyspace.databases[0].contents.keys.tableAt(slot);
    const keys: Bytes[] = [];
    let cursor = 0;
    do cursor = table?.scan(cursor, (key) => void keys.push(key)) ?? 0;
    while (cursor !== 0 && keys.length < most);
    return keys.slice(0, most);
  }

  /**
   * Has this node run `task` as soon as `sender` is between commands, and before its own next one. Running it at
   * once would let a listener here call back into the sender in the middle of its command.
   */
  post(sender: Member, task: () => void): void {
    if (this.server.isClosed || this.inbox.push(task) > 1) return;
    sender.server.defer(() => this.server.defer(() => this.inbox.length > 0 && this.server.atomically(() => {})));
  }

  /** Slots have changed hands or a node has gone down, which may concern this node's waiting clients. */
  noteNews(sender: Member): void {
    if (this.hasNews) return;
    this.hasNews = true;
    this.post(sender, () => {
      this.hasNews = false;
      this.dropLostShardChannels();
      this.redirectBlockedClients();
    });
  }

  catchUp(): void {
    if (this.inbox.length === 0) return;
    const tasks = this.inbox;
    this.inbox = [];
    for (const task of tasks) task();
  }

  private holdsForMostMasters(test: (master: Member) => boolean): boolean {
    const masters = [...this.slots.counts.keys()];
    return masters.filter(test).length > masters.length / 2;
  }

  private dropLostShardChannels(): void {
    const pubSub = this.server.used(PubSub);
    if (!pubSub) return;
    for (const [name, clients] of pubSub.shardChannels.byName.entries()) {
      if (this.serves(slotOf(name))) continue;
      for (const client of [...clients]) {
        pubSub.unsubscribe(client, 'shardChannels', name);
        client.push(push(['sunsubscribe', name, pubSub.shardChannels.countOf(client)]));
      }
    }
  }

  private redirectBlockedClients(): void {
    for (const client of this.server.clients.values()) {
      const key = client.blocked?.keys[0];
      const refusal = key === undefined ? undefined : this.routing.refuseWaiting(client, key);
      if (refusal) this.server.use(Blocking).interrupt(client, refusal);
    }
  }
}
