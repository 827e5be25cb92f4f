import type { Dict } from './dict.js';
import { type Entry, NO_ENTRY } from './entry-store.js';

const POSITIONS_PER_ENTRY = 10;
const SHORTEST_RUN_WORTH_LEAVING = 5;
const FAIR_SAMPLE_SIZE = 15;

function firstEntryAt(table: Int32Array, bucket: number): Entry {
  return bucket < table.length ? table[bucket] : NO_ENTRY;
}

/**
 * Up to `wanted` entries from consecutive buckets, starting at a random one. Neighbouring buckets hold unrelated
 * keys, so this is nearly as good as separate draws and far cheaper.
 */
export function sampleEntries<V>(dict: Dict<V>, wanted: number): Entry[] {
  const count = Math.min(wanted, dict.size);
  for (let i = 0; i < count && dict.isRehashing; i++) dict.rehash(1);

  const { main, target, store } = dict;
  const random = dict.context.random;
  const mask = Math.max(main.length, target.length) - 1;
  const sample: Entry[] = [];
  let seen = 0;
  let emptyRun = 0;
  let bucket = random.uint32() & mask;

  const takeChain = (first: Entry): void => {
    for (let entry = first; entry !== NO_ENTRY; entry = store.next(entry)) {
      // Once the sample is full, the rest of the chain still gets its chance, or its tail could never be picked.
      const place = seen < count ? seen : random.below(seen + 1);
      if (place < count) sample[place] = entry;
      seen++;
    }
  };

  for (let positions = count * POSITIONS_PER_ENTRY; positions > 0 && seen < count; positions--) {
    // In a shrink, both tables are empty between the end of the small one and the rehash index.
    if (bucket >= target.length && bucket < dict.rehashIndex) bucket = dict.rehashIndex;
    const seenBefore = seen;
    takeChain(firstEntryAt(main, bucket));
    takeChain(firstEntryAt(target, bucket));
    emptyRun = seen === seenBefore ? emptyRun + 1 : 0;
    if (emptyRun >= SHORTEST_RUN_WORTH_LEAVING && emptyRun > count) {
      bucket = random.uint32();
      emptyRun = 0;
    }
    bucket = (bucket + 1) & mask;
  }
  return sample;
}

/**
 * One entry of a table that is not empty. Picking a bucket and then a place in its chain would favour keys in
 * short chains; picking from a sample of several chains evens most of that out.
 */
export function fairRandomEntry<V>(dict: Dict<V>): Entry {
  const sample = sampleEntries(dict, FAIR_SAMPLE_SIZE);
  const random = dict.context.random;
  // A very sparse table can give an empty sample. The store has no gaps, so any number in it is an entry.
  return sample.length === 0 ? 1 + random.below(dict.size) : sample[random.below(sample.length)];
}
