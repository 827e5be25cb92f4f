import type { Spread } from './report.js';

function toThreeDigits(value: number): number {
  let unit = 1;
  while (value >= 1000 * unit) unit *= 10;
  return Math.round(value / unit) * unit;
}

/** Counts of whole numbers rounded to three digits, so its size depends on their range and not on how many they are. */
export class Histogram {
  count = 0;
  total = 0;
  private min = Number.POSITIVE_INFINITY;
  private max = 0;
  private readonly counts = new Map<number, number>();

  add(value: number): void {
    this.count++;
    this.total += value;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    this.raise(toThreeDigits(value), 1);
  }

  absorb(other: Histogram): void {
    this.count += other.count;
    this.total += other.total;
    this.min = Math.min(this.min, other.min);
    this.max = Math.max(this.max, other.max);
    for (const [value, count] of other.counts) this.raise(value, count);
  }

  /** Ascending. */
  bins(): [value: number, count: number][] {
    const bins = [...this.counts].sort(([a], [b]) => a - b);
    return bins.map(([value, count]) => [Math.min(Math.max(value, this.min), this.max), count]);
  }

  /** By nearest rank. */
  spread(): Spread | null {
    if (this.count === 0) return null;
    const bins = this.bins();
    const percentile = (percent: number): number => {
      let rank = Math.ceil((percent * this.count) / 100);
      for (const [value, count] of bins) {
        rank -= count;
        if (rank <= 0) return value;
      }
      return this.max;
    };
    return { min: this.min, p50: percentile(50), p95: percentile(95), p99: percentile(99), max: this.max };
  }

  private raise(value: number, count: number): void {
    this.counts.set(value, (this.counts.get(value) ?? 0) + count);
  }
}
