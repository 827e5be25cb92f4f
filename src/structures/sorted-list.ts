/** Long enough that the list of runs stays short, short enough that shifting one run costs about a search. */
const RUN_CAPACITY = 256;

/** The first index below `length` that passes `test`, or `length`. Every index after one that passes must pass. */
export function firstIndexWhere(length: number, test: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Items in order of their distinct keys, where Redis uses a radix tree. They lie in short sorted runs, like the
 * leaves of a B-tree: two binary searches find an item, and a change shifts one run only.
 */
export class SortedList<Key extends bigint | string, Item> implements Iterable<Item> {
  size = 0;
  /** No run is empty. */
  private readonly runs: Item[][] = [];
  private readonly keyOf: (item: Item) => Key;

  constructor(keyOf: (item: Item) => Key) {
    this.keyOf = keyOf;
  }

  get first(): Item | undefined {
    return this.runs[0]?.[0];
  }

  get last(): Item | undefined {
    return this.runs.at(-1)?.at(-1);
  }

  get(key: Key): Item | undefined {
    const item = this.atOrAfter(key);
    return item !== undefined && this.keyOf(item) === key ? item : undefined;
  }

  atOrAfter(key: Key): Item | undefined {
    const run: Item[] | undefined = this.runs[this.runIndex(key)];
    return run?.[this.indexIn(run, key)];
  }

  before(key: Key): Item | undefined {
    const runIndex = this.runIndex(key);
    const index = this.indexIn(this.runs[runIndex] ?? [], key);
    return index > 0 ? this.runs[runIndex][index - 1] : this.runs[runIndex - 1]?.at(-1);
  }

  /** Adds an item whose key is not in the list. */
  add(item: Item): void {
    const key = this.keyOf(item);
    const lastRun = this.runs.at(-1);
    this.size++;
    if (lastRun === undefined || this.keyOf(lastRun[lastRun.length - 1]) < key) {
      if (lastRun !== undefined && lastRun.length < RUN_CAPACITY) lastRun.push(item);
      else this.runs.push([item]);
      return;
    }
    const runIndex = this.runIndex(key);
    const run = this.runs[runIndex];
    run.splice(this.indexIn(run, key), 0, item);
    if (run.length > RUN_CAPACITY) this.runs.splice(runIndex + 1, 0, run.splice(RUN_CAPACITY / 2));
  }

  /** Removes an item that is in the list. */
  remove(item: Item): void {
    const key = this.keyOf(item);
    const runIndex = this.runIndex(key);
    const run = this.runs[runIndex];
    this.size--;
    if (run.length === 1) this.runs.splice(runIndex, 1);
    else run.splice(this.indexIn(run, key), 1);
  }

  /** The items from `key` on. The list must not change meanwhile. */
  *from(key: Key): Generator<Item> {
    let runIndex = this.runIndex(key);
    for (let index = this.indexIn(this.runs[runIndex] ?? [], key); runIndex < this.runs.length; runIndex++, index = 0) {
      const run = this.runs[runIndex];
      while (index < run.length) yield run[index++];
    }
  }

  /** A copy of up to `limit` items from `key` on. */
  take(key: Key, limit: number): Item[] {
    const items: Item[] = [];
    for (const item of this.from(key)) {
      if (items.length >= limit) break;
      items.push(item);
    }
    return items;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (const run of this.runs) yield* run;
  }

  /** The first run that ends at or after `key`. */
  private runIndex(key: Key): number {
    const runs = this.runs;
    return firstIndexWhere(runs.length, (index) => this.keyOf(runs[index][runs[index].length - 1]) >= key);
  }

  private indexIn(run: Item[], key: Key): number {
    return firstIndexWhere(run.length, (index) => this.keyOf(run[index]) >= key);
  }
}
