import { replicationOf } from '../replication/replication.js';
import type { Timer } from '../server/time/clock.js';
import type { Member } from './member.js';
import { promote } from './roles.js';

/**
 * Notices nodes that have stopped, and promotes their replicas. It gives the outcome of Redis's gossip and vote:
 *
 *     up ── cluster-node-timeout ──▶ suspected ── most masters are up ──▶ failed ──▶ its best replica takes over
 *
 * Unlike in Redis, a master that has no replica is noticed at once.
 */
export class Failures {
  /** How many nodes are suspected or have failed. */
  count = 0;
  private readonly members: readonly Member[];
  private timers: [Member, Timer][] = [];

  constructor(members: readonly Member[]) {
    this.members = members;
  }

  /** Brings each node's `health` up to date. No server runs meanwhile. */
  assess(): void {
    const down = this.members.filter(({ isDown }) => isDown);
    const isAgreed = this.members.some((member) => member.canWinVote);
    for (const member of down) {
      if (member.health === 'up' && member.shard.length === 1) member.health = 'suspected';
      if (member.health === 'suspected' && isAgreed) member.health = 'failed';
    }
    this.count = down.filter(({ health }) => health !== 'up').length;
  }

  /** Call it whenever the outcome may have changed. `at` is when that was, if it is noticed late. */
  review(sender: Member, at?: number): void {
    this.assess();
    this.planTimeouts();
    for (const member of this.members) {
      const heir = member.health === 'failed' ? heirOf(member) : undefined;
      if (heir) promote(heir, sender, at);
    }
    sender.topology.migration.review(at);
  }

  /** Every node gets a timer, since the one that is asked next must know before it answers. */
  private planTimeouts(): void {
    for (const [{ server }, timer] of this.timers) server.timers.cancel(timer);
    this.timers = [];
    const watchers = this.members.filter(({ isDown, server }) => !isDown && !server.isClosed);
    for (const silent of this.members.filter(({ isDown, health }) => isDown && health === 'up')) {
      for (const watcher of watchers) {
        const { timers, config } = watcher.server;
        const deadline = silent.downSince! + Number(config.get('cluster-node-timeout'));
        this.timers.push([watcher, timers.set(deadline, 'quietly', () => this.suspect(silent, watcher, deadline))]);
      }
    }
  }

  private suspect(silent: Member, watcher: Member, at: number): void {
    silent.health = 'suspected';
    this.review(watcher, at);
    for (const member of this.members) member.noteNews(watcher);
  }
}

/** Of the replicas that may stand, the one that has the most of the master's writes. */
function heirOf(master: Member): Member | undefined {
  return master.replicas
    .filter((replica) => replica.slots.counts.has(master) && replica.canWinVote && mayStand(replica))
    .sort((a, b) => b.offset - a.offset)[0];
}

/** A replica stays out if it has been without its master for too long, or has not had it since it started. */
function mayStand({ server }: Member): boolean {
  const { config, settings, timers } = server;
  if (config.get('cluster-replica-no-failover') === 'yes') return false;
  const link = replicationOf(server)?.master;
  const timeout = Number(config.get('cluster-node-timeout'));
  const factor = Number(config.get('cluster-replica-validity-factor'));
  if (factor === 0 || link?.isUp) return true;
  const age = timers.now() - (link?.changedAt ?? Number.NEGATIVE_INFINITY) - timeout;
  return age <= settings['repl-ping-replica-period'] * 1000 + timeout * factor;
}
