import { Random } from '../base/random.js';
import type { DictSignal } from './dict-signals.js';

/** Exact counts of the work done by a group of tables. They are always on, and never steer anything. */
export class DictWork {
  /** Entries looked at while walking chains for a key. */
  entriesCompared = 0;
  resizes = 0;
  bucketsMoved = 0;
  entriesMoved = 0;
  emptyBucketsSkipped = 0;
  cursorSteps = 0;
}

/** What all the tables of one engine share. */
export class DictContext {
  /** For the tables made from now on. */
  hashSeed: number;
  readonly random: Random;
  readonly work = new DictWork();
  /** While false, no resize starts and no rehash advances. */
  resizing = true;
  /** Whether memory allows another bucket array. Only the tables of a database ask. */
  hasRoomFor: (buckets: number) => boolean = () => true;
  /** Set while the lab is watching. */
  trace: ((signal: DictSignal) => void) | undefined = undefined;

  constructor(seed: number) {
    this.hashSeed = new Random(seed, 'hashing').uint32() | 0;
    this.random = new Random(seed, 'sampling');
  }
}

/** Running sums that a set of tables keeps up to date, so that its owner never has to visit them all. */
export interface TableTotals {
  size: number;
  bucketCount: number;
}
