import type { Cluster } from '../api/cluster.js';
import type { SlotMove } from '../api/cluster-slot-move.js';
import { type Clock, createEngine, type Engine, type EngineOptions } from '../api/engine.js';
import { createCluster, createReplicaSet } from '../api/groups.js';
import type { ReplicaSet } from '../api/replica-set.js';
import type { Bytes } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { slotOf } from '../base/slots.js';
import type { Reply } from '../protocol/reply.js';
import type { Client } from '../server/clients/client.js';
import type { Command } from '../server/declarations/command-table.js';
import { dispatch } from '../server/dispatch/dispatch.js';
import type { TraceEvent } from './events.js';
import { briefReply, replyText } from './reply-text.js';
import { StepLog } from './step-log.js';
import { bytesBehind } from './views/replication.js';
import { Watcher } from './watcher.js';

/** Fixed, so that the same lines always give the same picture: the start of 2025. */
export const START = Date.UTC(2025, 0, 1);
const MOST_MEGABYTES = 256;
const STEPS_PER_LINE = 200;

/** A line that the lab cannot carry out. */
export class Mistake extends Error {}

type ServerChoice = Pick<EngineOptions, 'profile' | 'modules' | 'disabledModules'>;

/** What a lab's lines act on: one engine, a cluster or a replica set, each node under a watcher, and the clients connected to them. */
export class Workbench {
  readonly log = new StepLog(STEPS_PER_LINE);
  clock!: Clock;
  watchers: Watcher[] = [];
  cluster: Cluster | undefined;
  replicaSet: ReplicaSet | undefined;
  move: SlotMove | undefined;
  /** Lines are sent to this node, from this client. */
  node = 0;
  clientNumber = 1;
  private readonly seed: number;
  private choice: ServerChoice = {};
  private readonly clients = new Map<string, Client>();

  constructor(seed: number, choice: ServerChoice = {}) {
    this.seed = seed;
    this.startEngine(choice);
  }

  get watcher(): Watcher {
    return this.watchers[this.node];
  }

  /** One that has been dropped is replaced. */
  get client(): Client {
    const { clientNumber, watcher } = this;
    const name = `${this.node} ${clientNumber}`;
    const known = this.clients.get(name);
    if (known && !known.isClosed) return known;
    if (watcher.server.isClosed) throw new Mistake('The engine has been shut down.');
    const hear = (reply: Reply): void => this.hear(reply, client, clientNumber);
    const client = watcher.server.connect({ reply: hear, push: hear, resume() {}, close() {} });
    this.clients.set(name, client);
    return client;
  }

  /** What to add to the message of an action that is about to start again. */
  get lossNotice(): string {
    const hasKeys = this.watchers.some(({ server }) =>
      server.keyspace.databases.some((db) => db.contents.keys.size > 0),
    );
    return hasKeys ? ' The keys from before are gone.' : '';
  }

  startEngine(choice: ServerChoice): void {
    this.choice = choice;
    this.setUp([createEngine({ ...choice, seed: this.seed, clock: 'manual', now: START })]);
  }

  startCluster(masters: number): void {
    const cluster = createCluster({ ...this.choice, masters, seed: this.seed, clock: 'manual', now: START });
    this.setUp(cluster.nodes.map(({ engine }) => engine));
    this.cluster = cluster;
  }

  startReplicaSet(replicas: number, lag: number): void {
    const set = createReplicaSet({ ...this.choice, replicas, lag, seed: this.seed, clock: 'manual', now: START });
    this.setUp(set.nodes);
    this.replicaSet = set;
  }

  /** Undefined means that the client now waits. */
  send(argv: Bytes[]): Reply | undefined {
    const client = this.client;
    if (client.isWaiting) {
      throw new Mistake('This client still waits for a reply. Use .advance to pass time, or .client to be another.');
    }
    return dispatch(client, argv);
  }

  /** Like `send`, but to the node that owns the key, as a cluster client does. */
  sendToOwner(argv: Bytes[]): Reply | undefined {
    const [key] = this.cluster ? (this.watcher.server.commands.find(argv)?.keysIn(argv) ?? []) : [];
    const home = this.node;
    const owner = key === undefined ? -1 : this.cluster!.nodes.findIndex(({ member }) => member.owns(slotOf(key)));
    if (owner >= 0) this.node = owner;
    try {
      return this.send(argv);
    } finally {
      this.node = home;
    }
  }

  /** Does `work` without keeping its steps. */
  quietly(work: () => void): void {
    const wasMuted = this.log.isMuted;
    this.log.isMuted = true;
    try {
      work();
    } finally {
      this.log.isMuted = wasMuted;
    }
  }

  /** Adds a step of the lab's own, which no limit leaves out. */
  say(event: TraceEvent): void {
    this.log.add(event, this.watcher.view(event));
  }

  private setUp(engines: readonly Engine[]): void {
    this.clock = engines[0].clock;
    for (const { server } of engines) {
      server.commandStarting.add((client, command, _argv, origin) => {
        // A replica must take whatever its master has accepted.
        if (origin !== 'woken' && client.replicationRole !== 'master') this.checkRoom(command);
      });
    }
    this.watchers = engines.map((engine) => new Watcher(engine.server, this.log));
    this.clients.clear();
    this.cluster = undefined;
    this.replicaSet = undefined;
    this.move = undefined;
    this.node = 0;
  }

  /** A few lines could fill a browser tab's memory. This also stops a script or transaction part of the way. */
  private checkRoom({ flags, name }: Command): void {
    if (!flags.has('denyoom') && name !== 'debug') return;
    const heldBy = ({ server }: Watcher): number => server.keyspace.usedBytes + (bytesBehind(server) ?? 0);
    if (this.watchers.reduce((sum, watcher) => sum + heldBy(watcher), 0) <= MOST_MEGABYTES * 2 ** 20) return;
    throw new Mistake(`The lab holds at most ${MOST_MEGABYTES} MB. Delete some keys first.`);
  }

  private hear(reply: Reply, client: Client, number: number): void {
    const isOwn = number === this.clientNumber && client.server === this.watcher.server;
    if (!this.log.admit(isOwn)) return;
    if (isOwn) this.watcher.follow(client);
    const to = isOwn ? '' : `(to client ${number}) `;
    this.say({
      kind: 'reply',
      text: to + replyText(reply, client.protocol),
      brief: to + briefReply(reply, client.protocol),
      isError: reply instanceof ReplyError,
    });
  }
}
