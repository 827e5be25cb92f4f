import type { Bytes } from '../base/bytes.js';
import type { SlotTables } from '../structures/slot-tables.js';
import { frequency, idleSeconds } from './access.js';
import type { Database } from './database.js';
import type { Keyspace } from './keyspace.js';

const POOL_SIZE = 16;

interface Candidate {
  readonly db: Database;
  readonly key: Bytes;
  /** The higher, the sooner it should go. */
  readonly score: number;
}

/**
 * Chooses which key to drop when memory is full.
 *
 * Exact LRU would need every key on a linked list. Instead each eviction looks at a few random keys, and a small
 * pool remembers the best candidates met so far, which comes close to exact for a few bits a key.
 */
export class Eviction {
  private readonly keyspace: Keyspace;
  /** Best last. A candidate may have been deleted or used since it was scored. */
  private readonly pool: Candidate[] = [];
  private nextDatabase = 0;

  constructor(keyspace: Keyspace) {
    this.keyspace = keyspace;
  }

  /** Returns false if the policy leaves nothing to evict. */
  evictOne(): boolean {
    const policy = this.keyspace.settings['maxmemory-policy'];
    if (policy === 'noeviction') return false;
    const victim = policy.endsWith('random') ? this.randomVictim() : this.bestVictim();
    if (victim === undefined) return false;
    victim.db.remove(victim.key, 'eviction');
    this.keyspace.stats.evictedKeys++;
    victim.db.notify(victim.key, 'evicted', 'evicted');
    return true;
  }

  /** The `volatile` policies may only take keys that have a deadline. */
  private eligible({ contents }: Database): SlotTables<unknown> {
    return this.keyspace.settings['maxmemory-policy'].startsWith('allkeys') ? contents.keys : contents.deadlines;
  }

  private randomVictim(): Candidate | undefined {
    const databases = this.keyspace.databases;
    for (let tried = 0; tried < databases.length; tried++) {
      this.nextDatabase = (this.nextDatabase + 1) % databases.length;
      const db = databases[this.nextDatabase];
      const key = this.eligible(db).randomTable()?.randomKey();
      if (key !== undefined) return { db, key, score: 0 };
    }
    return undefined;
  }

  private bestVictim(): Candidate | undefined {
    const sources = this.keyspace.databases.filter((db) => this.eligible(db).size > 0);
    while (sources.length > 0) {
      for (const db of sources) this.sample(db);
      for (let best = this.pool.pop(); best; best = this.pool.pop()) {
        if (this.eligible(best.db).existingTableFor(best.key)?.peek(best.key) !== undefined) return best;
      }
    }
    return undefined;
  }

  private sample(db: Database): void {
    const tables = this.eligible(db);
    const wanted = this.keyspace.settings['maxmemory-samples'];
    // In cluster mode one slot's table may hold too few keys for a sample.
    for (let sampled = 0, draws = Math.min(wanted, tables.tables.length); draws > 0 && sampled < wanted; draws--) {
      for (const key of tables.randomTable()!.sample(wanted)) {
        this.offer({ db, key, score: this.scoreOf(db, key) });
        sampled++;
      }
    }
  }

  private scoreOf(db: Database, key: Bytes): number {
    const { settings, now } = this.keyspace;
    const policy = settings['maxmemory-policy'];
    if (policy === 'volatile-ttl') return -Number(db.deadlineOf(key));
    return policy.endsWith('lfu') ? -frequency(db.stampOf(key), this.keyspace) : idleSeconds(db.stampOf(key), now);
  }

  private offer(candidate: Candidate): void {
    const pool = this.pool;
    pool.splice(pool.findLastIndex(({ score }) => score < candidate.score) + 1, 0, candidate);
    if (pool.length > POOL_SIZE) pool.shift();
  }

  /** Scores of one policy mean nothing under another. */
  forgetCandidates(): void {
    this.pool.length = 0;
  }
}
