import type { Bytes } from '../base/bytes.js';
import type { Database } from './database.js';
import type { Keyspace } from './keyspace.js';

const CURSOR_STEPS_PER_KEY = 20;
/** Redis gives a cycle a share of the tick's time. Counting keys instead lets a run repeat exactly. */
const KEYS_PER_MS = 1000;
const FIELDS_PER_SECOND = 10_000;

interface Round {
  sampled: number;
  dead: number;
}

/** Looks at the next few keys that have a deadline, and removes the dead ones. */
function sampleRound(db: Database, wanted: number): Round {
  const { deadlines, sweep } = db.contents;
  const now = db.keyspace.now;
  const dead: Bytes[] = [];
  let living = 0;
  let livingTtlSum = 0;
  let steps = wanted * CURSOR_STEPS_PER_KEY;
  do {
    sweep.cursor = deadlines.scan(sweep.cursor, (key, deadline) => {
      if (now > deadline) {
        dead.push(key);
      } else {
        living++;
        livingTtlSum += Number(deadline) - now;
        sweep.earliestThisPass = Math.min(sweep.earliestThisPass, Number(deadline));
      }
    });
  } while (sweep.cursor !== 0 && --steps > 0 && dead.length + living < wanted);

  db.keyspace.trace?.({ kind: 'expiry-sampled', db, dead, living, isPassOver: sweep.cursor === 0 });
  for (const key of dead) db.expire(key);
  if (living > 0) {
    const mean = livingTtlSum / living;
    sweep.averageTtl = sweep.averageTtl === 0 ? mean : sweep.averageTtl * 0.98 + mean * 0.02;
  }
  if (sweep.cursor === 0) {
    // The cursor's guarantee holds here too: a finished pass has met every deadline that still stands.
    sweep.earliest = sweep.earliestThisPass;
    sweep.earliestThisPass = Number.POSITIVE_INFINITY;
  }
  return { sampled: dead.length + living, dead: dead.length };
}

/**
 * Reclaims dead keys that nobody asks for. Looking at every deadline would take too long, so a cycle looks at
 * twenty. If few of them were dead, few are dead anywhere, and it stops; if many were, it looks again. So the
 * effort follows the need, and dead keys stay a small share of the keys with a deadline.
 */
export class ActiveExpiry {
  /** DEBUG SET-ACTIVE-EXPIRE turns it off. */
  enabled = true;
  /** A cycle that runs out of budget leaves the next one to start with the following database. */
  nextDatabase = 0;
  private readonly keyspace: Keyspace;

  constructor(keyspace: Keyspace) {
    this.keyspace = keyspace;
  }

  get isRunning(): boolean {
    return this.enabled && this.keyspace.removesDeadKeys;
  }

  /** One tick's work. */
  runCycle(): void {
    if (!this.isRunning) return;
    const { databases, settings, stats } = this.keyspace;
    const extraEffort = settings['active-expire-effort'] - 1;
    const keysPerRound = 20 + 5 * extraEffort;
    const tolerableDeadShare = (10 - extraEffort) / 100;
    let budget = ((25 + 2 * extraEffort) / 100) * (1000 / settings.hz) * KEYS_PER_MS;
    const total: Round = { sampled: 0, dead: 0 };

    for (let visited = 0; visited < databases.length && budget > 0; visited++) {
      const db = databases[this.nextDatabase];
      this.nextDatabase = (this.nextDatabase + 1) % databases.length;
      const { deadlines, fieldExpiry, sweep } = db.contents;
      fieldExpiry.expire(db, Math.ceil(FIELDS_PER_SECOND / settings.hz));
      while (deadlines.size > 0 && budget > 0) {
        const round = sampleRound(db, keysPerRound);
        total.sampled += round.sampled;
        total.dead += round.dead;
        budget -= Math.max(round.sampled, keysPerRound);
        const fewWereDead = round.sampled > 0 && round.dead <= round.sampled * tolerableDeadShare;
        if (fewWereDead || sweep.cursor === 0) break;
      }
      if (deadlines.size === 0) sweep.averageTtl = 0;
    }

    stats.expiredKeysActive += total.dead;
    stats.staleShare = stats.staleShare * 0.95 + (total.sampled === 0 ? 0 : total.dead / total.sampled) * 0.05;
    if (budget <= 0) stats.expiryCyclesCutShort++;
  }
}
