import type { Bytes } from '../../base/bytes.js';

const KEPT = 5;

/** A count of keys with the few that rank first: the heaviest, then by name. So the scan's order does not show. */
export class Sample {
  count = 0;
  readonly first: { key: Bytes; weight: number }[] = [];

  add(key: Bytes, weight = 0): void {
    this.count++;
    this.offer(key, weight);
  }

  absorb(other: Sample): void {
    this.count += other.count;
    for (const { key, weight } of other.first) this.offer(key, weight);
  }

  private offer(key: Bytes, weight: number): void {
    const { first } = this;
    let place = first.length;
    for (; place > 0; place--) {
      const before = first[place - 1];
      if (before.weight > weight || (before.weight === weight && before.key <= key)) break;
    }
    if (place === KEPT) return;
    first.splice(place, 0, { key, weight });
    first.length = Math.min(first.length, KEPT);
  }
}
