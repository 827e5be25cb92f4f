import { Hook } from '../base/hook.js';
import { checkOptions, type Key } from '../base/inputs.js';
import { chooseSeed } from '../base/random.js';
import { SLOT_COUNT } from '../base/slots.js';
import type { Member } from '../cluster/member.js';
import { introduce, remove } from '../cluster/membership.js';
import { promote, replicate } from '../cluster/roles.js';
import { evenShare, slotsIn } from '../cluster/slot-map.js';
import { Topology } from '../cluster/topology.js';
import { useReplication } from '../commands/replication/service.js';
import type { ProfileName } from '../profiles/names.js';
import { Outlet } from '../server/network/outlet.js';
import { type Client, clientOn } from './client.js';
import { ClusterConnection } from './cluster-connection.js';
import { ClusterNode } from './cluster-node.js';
import { SlotMove } from './cluster-slot-move.js';
import { TEXT_VIEW } from './decode.js';
import { type Clock, ENGINE_OPTIONS, Engine, type EngineOptions, ONE_COPY } from './engine.js';
import { keySlot } from './key-slot.js';
import { checkWhole } from './replica-set-options.js';

export interface ClusterOptions extends EngineOptions {
  /** How many nodes share the slots, from 1 to 100. 3 by default. */
  masters?: number;
  /** How many replicas each master has: 0 by default. A cluster has at most 100 nodes in all. */
  replicas?: number;
  /** How many ms a write takes to reach a replica. 0 by default. */
  lag?: number;
}

export interface AddNodeOptions {
  /** The master that it is to be a replica of. By default it is a master with no slots. */
  replicaOf?: ClusterNode;
}

/** Replicas count too. */
export const MOST_MASTERS = 100;
/** Where the first node says it is until it really listens. The others follow on. */
const FIRST_PORT = 7000;

/** A Redis Cluster in this process. */
export class Cluster {
  /** Give this to `createCluster` to repeat a run. */
  readonly seed: number;
  /** The server that its nodes answer as. */
  readonly profile: ProfileName;
  /** The one clock of all the nodes. */
  readonly clock: Clock;
  /** @internal */
  readonly topology: Topology;
  /** @internal A node has been made, and is about to meet the others. */
  readonly nodeAdded = new Hook<[node: ClusterNode]>();
  private readonly options: EngineOptions;
  /** Removed ones too. They are stopped, and close with the cluster. */
  private readonly allNodes: ClusterNode[] = [];
  private lag = 0;

  /** @internal */
  constructor(options: ClusterOptions) {
    checkOptions(options, ['masters', 'replicas', 'lag', ...ENGINE_OPTIONS]);
    const { masters = 3, replicas = 0, lag = 0, ...shared } = options;
    if (!Number.isInteger(masters) || masters < 1 || masters > MOST_MASTERS) {
      throw new RangeError(`masters must be a whole number from 1 to ${MOST_MASTERS}`);
    }
    checkNodeCount(masters * (1 + checkWhole('replicas', replicas, 0)));
    this.seed = chooseSeed(options.seed);
    this.options = shared;
    this.topology = new Topology(this.seed, useReplication);
    this.setLag(lag);
    for (let i = 0; i < masters; i++) {
      const { member } = this.createNode(this.seed);
      for (const slot of slotsIn(evenShare(i, masters))) member.slots.assign(slot, member);
    }
    for (let i = 0; i < masters * replicas; i++) this.createNode();
    const { members } = this.topology;
    for (const [i, member] of members.entries()) member.epoch = i + 1;
    introduce(members);
    for (const [i, member] of members.slice(masters).entries()) replicate(member, members[i % masters]);
    this.clock = this.nodes[0].engine.clock;
    this.profile = this.nodes[0].engine.profile;
  }

  /** The first masters in the order of their slots, then their replicas, then nodes added since. A failover keeps the order. */
  get nodes(): readonly ClusterNode[] {
    return this.allNodes.filter(({ member }) => this.topology.members.includes(member));
  }

  /** The nodes that are masters now. One that is stopped counts until a replica has taken its place. */
  get masters(): ClusterNode[] {
    return this.nodes.filter(({ member }) => member.isMaster);
  }

  /** A new client that follows MOVED and ASK. A command with no key goes to the node that it used last. */
  connect(): Client {
    return clientOn(new ClusterConnection(this.topology.members), TEXT_VIEW);
  }

  /** How many ms writes take from now on to reach one node while it is a replica, or else every node. */
  setLag(ms: number, node?: ClusterNode): void {
    checkWhole('lag', ms, 0);
    if (node === undefined) this.lag = ms;
    for (const each of node ? [node] : this.nodes) this.topology.neighbours.lags.set(this.memberOf(each).server, ms);
  }

  /** Promotes a replica now, as CLUSTER FAILOVER TAKEOVER does. Writes on their way to it are lost. */
  failover(replica: ClusterNode): void {
    const member = this.memberOf(replica);
    if (!member.master || member.isDown) throw new Error('Only a replica that is running can be promoted');
    promote(member, member);
  }

  /** Adds a master with no slots, or a replica. It has the options that the cluster was made with. */
  addNode(options: AddNodeOptions = {}): ClusterNode {
    if (this.nodes.some(({ engine }) => engine.server.use(Outlet).isServed)) {
      throw new Error("The cluster is being served, so the node needs a port: use the listener's addNode()");
    }
    const [node, join] = this.prepareNode(options);
    join();
    return node;
  }

  /** @internal The node stays unknown to the others until the function is called. */
  prepareNode(options: AddNodeOptions): [ClusterNode, join: () => void] {
    checkOptions(options, ['replicaOf']);
    const master = options.replicaOf === undefined ? undefined : this.memberOf(options.replicaOf);
    if (master?.isMaster === false) throw new Error('replicaOf must be a master');
    const [{ server }] = this.topology.members;
    if (server.isClosed) throw new Error('The engine is closed');
    checkNodeCount(this.nodes.length + 1);
    const node = this.createNode();
    const { member } = node;
    member.server.isStandIn = server.isStandIn;
    member.server.commands = server.commands;
    this.nodeAdded.emit(node);
    const join = (): void => {
      introduce([member, master ?? nodeAt(this, undefined).member]);
      if (master) replicate(member, master.master ?? master);
    };
    return [node, join];
  }

  /** Stops a node and has the others forget it. A master must first have lost its slots and its replicas. */
  removeNode(node: ClusterNode): void {
    const member = this.memberOf(node);
    if (node.slots.length > 0 || member.importing.size > 0) throw new Error("Move the node's slots to another first");
    if (node.replicas.length > 0) throw new Error("Remove the node's replicas first, or give them another master");
    if (this.nodes.length === 1) throw new Error('The last node cannot be removed');
    node.stop();
    remove(member);
  }

  /** The node that owns the key's slot. */
  nodeFor(key: Key): ClusterNode {
    return this.ownerOf(keySlot(key));
  }

  /** The node that owns a slot, whether it is up or not. */
  ownerOf(slot: number): ClusterNode {
    if (!Number.isInteger(slot) || slot < 0 || slot >= SLOT_COUNT) {
      throw new RangeError(`A slot is a whole number from 0 to ${SLOT_COUNT - 1}; keySlot(key) gives a key's`);
    }
    const owner = this.nodes.find(({ member }) => member.owns(slot));
    if (owner === undefined) throw new Error(`No node owns slot ${slot}`);
    return owner;
  }

  /** Marks a slot as migrating to `to`. Its keys stay until they are moved, and requests for others get ASK. */
  startMove(slot: number, to: ClusterNode): SlotMove {
    if (!this.nodes.includes(to)) throw new TypeError('A slot can only move to one of cluster.nodes');
    return new SlotMove(slot, this.ownerOf(slot), to);
  }

  /** Moves a slot and all its keys in one go. */
  moveSlot(slot: number, to: ClusterNode): void {
    this.startMove(slot, to).finish();
  }

  /** Closes every node. An idle cluster needs no closing. */
  close(): void {
    for (const { engine } of this.allNodes) engine.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** A replica hashes with a seed of its own, as in Redis, so that its master's cursors mean nothing to it. */
  private createNode(seed = (this.seed + this.allNodes.length) % 2 ** 32): ClusterNode {
    const { allNodes, topology } = this;
    const node = new ClusterNode(new Engine({ ...this.options, seed }, topology));
    const { server } = node.member;
    if (server.settings['cluster-announce-port'] !== 0) {
      throw new RangeError("Nodes cannot share a 'cluster-announce-port'; set it on each with CONFIG SET");
    }
    let port =
      allNodes.length === 0 ? Number(server.config.given.get('port')) || FIRST_PORT : FIRST_PORT + allNodes.length;
    while (allNodes.some((other) => other.port === port)) port++;
    server.config.configure('port', port);
    topology.neighbours.lags.set(server, this.lag);
    allNodes.push(node);
    return node;
  }

  private memberOf(node: ClusterNode): Member {
    if (this.nodes.includes(node)) return node.member;
    throw new TypeError('Expected one of cluster.nodes');
  }
}

function checkNodeCount(count: number): void {
  if (count > MOST_MASTERS) throw new RangeError(`A cluster has at most ${MOST_MASTERS} nodes, replicas included`);
}

/** @internal */
export function checkCluster(cluster: Cluster): Cluster {
  if (cluster instanceof Cluster) return cluster;
  throw new TypeError(`Expected a cluster from createCluster() of 'keyspace-engine'. ${ONE_COPY}`);
}

/** @internal The node that a client reaches by `port`. An address that is no node's leads to any that is up. */
export function nodeAt({ nodes }: Cluster, port: number | undefined): ClusterNode {
  const running = nodes.filter(({ isUp }) => isUp);
  const anyNode = running.find(({ member }) => member.slots.assigned > 0) ?? running[0] ?? nodes[0];
  return nodes.find((node) => node.port === Number(port)) ?? anyNode;
}
