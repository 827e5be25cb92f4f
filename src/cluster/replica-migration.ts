// Replica migration: nodes change masters by themselves, unless their `cluster-allow-replica-migration` is off.
import type { Timer } from '../server/time/clock.js';
import type { Member } from './member.js';
import { replicate } from './roles.js';

/** Redis waits so long, in case a failover is about to give the master its replicas back. */
const DELAY = 5000;

function mayMigrate({ server, isDown }: Member): boolean {
  return !isDown && server.config.get('cluster-allow-replica-migration') === 'yes';
}

/** Call it when `member` has heard that a slot went from `loser` to `taker`. A shard with no slots left joins the taker. */
export function followLastSlot(member: Member, loser: Member | undefined, taker: Member): void {
  if (loser !== (member.master ?? member) || member.slots.counts.has(loser) || !mayMigrate(member)) return;
  if (taker !== member && !member.topology.migration.isPaused) replicate(member, taker);
}

/** Sends a spare replica to an orphan: a master that serves slots and has been left with no working replica. */
export class ReplicaMigration {
  isPaused = false;
  private readonly members: readonly Member[];
  private timers: [Member, Timer][] = [];

  constructor(members: readonly Member[]) {
    this.members = members;
  }

  /** No node changes masters by itself during `action`. */
  pausedFor(action: () => void): void {
    const { isPaused } = this;
    this.isPaused = true;
    try {
      action();
    } finally {
      this.isPaused = isPaused;
    }
    this.review();
  }

  /** Call it whenever the outcome may have changed. `at` is when that was, if it is noticed late. */
  review(at = this.members[0].server.timers.now()): void {
    for (const [{ server }, timer] of this.timers) server.timers.cancel(timer);
    this.timers = [];
    for (const member of this.members) member.orphanedAt = isOrphan(member) ? (member.orphanedAt ?? at) : undefined;
    const [orphan] = this.members
      .filter(({ orphanedAt }) => orphanedAt !== undefined)
      .sort((a, b) => a.orphanedAt! - b.orphanedAt!);
    if (orphan === undefined || this.isPaused || this.spareReplica() === undefined) return;
    const migrate = (): void => {
      const spare = isOrphan(orphan) ? this.spareReplica() : undefined;
      if (spare) replicate(spare, orphan);
      else this.review();
    };
    // Every node gets a timer, since the one that is asked next must know before it answers.
    for (const watcher of this.members.filter(({ isDown, server }) => !isDown && !server.isClosed)) {
      this.timers.push([watcher, watcher.server.timers.set(orphan.orphanedAt! + DELAY, 'quietly', migrate)]);
    }
  }

  /** Of the masters with the most replicas, the replica with the lowest id. If it may not go, none does. */
  private spareReplica(): Member | undefined {
    const shards = this.members
      .filter((member) => member.isMaster && member.health === 'up')
      .map(({ replicas }) => replicas.filter(({ health }) => health === 'up'));
    const most = Math.max(...shards.map(({ length }) => length));
    const [first] = shards
      .filter(({ length }) => length === most)
      .flat()
      .sort((a, b) => (a.id < b.id ? -1 : 1));
    if (first === undefined || !mayMigrate(first) || !first.isClusterOk) return undefined;
    // Even with a barrier of 0, a master keeps its only replica.
    return most > Math.max(1, Number(first.server.config.get('cluster-migration-barrier'))) ? first : undefined;
  }
}

/** A master that never had a replica, or whose replicas were all taken away on purpose, is left as it is. */
function isOrphan(member: Member): boolean {
  if (!member.isMaster || member.health === 'failed' || !member.slots.counts.has(member)) return false;
  const { replicas } = member;
  return replicas.length === 0 ? member.expectsReplica : replicas.every(({ health }) => health === 'failed');
}
