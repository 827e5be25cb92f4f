// The merging t-digest: Dunning and Ertl, "Computing extremely accurate quantiles using t-digests" (2019).
//
// Observations wait in a buffer. A merge sorts them in among the centroids, each a mean and a weight, and joins
// neighbours. A centroid may be heavy in the middle of the distribution but must be light at its ends, so the
// estimates are best for extreme quantiles.
import { checkSize } from '../limits.js';
import { oneMore } from '../stored.js';
import { sortByMean } from './sort.js';

/** What Redis counts for a centroid, and for its own structure. */
const CENTROID_BYTES = 16;
const DIGEST_BYTES = 80;

export interface Centroid {
  readonly mean: number;
  readonly weight: number;
}

export function weightOf(centroids: readonly Centroid[]): number {
  return centroids.reduce((sum, { weight }) => sum + weight, 0);
}

/** The mean of two centroids together. Their difference overflows only if they are near opposite ends of the range. */
function joined(left: Centroid, right: Centroid): Centroid {
  const weight = left.weight + right.weight;
  const mean = left.mean + ((right.mean - left.mean) * right.weight) / weight;
  if (Number.isFinite(mean)) return { mean: Math.min(mean, right.mean), weight };
  const safeMean = left.mean * (left.weight / weight) + right.mean * (right.weight / weight);
  return { mean: Math.max(left.mean, Math.min(safeMean, right.mean)), weight };
}

export class TDigest {
  readonly compression: number;
  /** In order of their means. A merge replaces the array, so copies may share it. */
  centroids: readonly Centroid[] = [];
  buffer: Centroid[] = [];
  /** Of the centroids and the buffer together. */
  weight = 0;
  min = Number.MAX_VALUE;
  max = -Number.MAX_VALUE;
  merges = 0;

  constructor(compression: number) {
    this.compression = compression;
    checkSize(this.size);
  }

  /** For the centroids and the buffer together. */
  get capacity(): number {
    return 6 * this.compression + 10;
  }

  /** As in Redis, which allocates its whole capacity at once. */
  get size(): number {
    return DIGEST_BYTES + CENTROID_BYTES * this.capacity;
  }

  add(centroid: Centroid): void {
    if (this.centroids.length + this.buffer.length >= this.capacity - 1) this.compress();
    this.buffer.push(centroid);
    this.weight += centroid.weight;
    this.min = Math.min(this.min, centroid.mean);
    this.max = Math.max(this.max, centroid.mean);
  }

  /** As in Redis, a lone observation stays in the buffer, and so gives no estimate. */
  get needsMerge(): boolean {
    return this.buffer.length > 0 && this.weight > 1;
  }

  merge(): void {
    if (this.needsMerge) this.compress();
  }

  private compress(): void {
    const [first, ...rest] = sortByMean(this.centroids.concat(this.buffer));
    const total = this.weight;
    // A centroid at the quantile q may weigh q(1 - q) / scale. The logarithm keeps their number from growing.
    const scale = this.compression / (2 * Math.PI * total * Math.log(total));
    const centroids: Centroid[] = [];
    let growing = first;
    let before = 0;
    for (const next of rest) {
      const weight = growing.weight + next.weight;
      const [from, to] = [before / total, (before + weight) / total];
      if (weight * scale <= Math.min(from * (1 - from), to * (1 - to))) growing = joined(growing, next);
      else {
        centroids.push(growing);
        before += growing.weight;
        growing = next;
      }
    }
    centroids.push(growing);
    this.centroids = centroids;
    this.buffer = [];
    this.merges = oneMore(this.merges);
  }

  copy(): TDigest {
    return Object.assign(new TDigest(this.compression), this, { buffer: [...this.buffer] });
  }

  /** This digest with its buffer merged. It is itself left as it is. */
  merged(): TDigest {
    if (!this.needsMerge) return this;
    const copy = this.copy();
    copy.merge();
    return copy;
  }
}
