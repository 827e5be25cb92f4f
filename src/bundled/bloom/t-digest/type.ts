// A t-digest's stored forms. Its dump has Redis's fields, in Redis's order.

import { defineType } from '../../../modules/define.js';
import { ensure, listOf } from '../../checks.js';
import { finite, statistic, whole } from '../stored.js';
import { type Centroid, TDigest, weightOf } from './digest.js';
import { TDigestSketch } from './sketch.js';

type Pairs = readonly (readonly [mean: number, weight: number])[];

export interface TDigestFixture {
  readonly compression: number;
  /** Left out while it is empty. */
  readonly min?: number;
  readonly max?: number;
  readonly centroids: Pairs;
  readonly buffer: Pairs;
  readonly merges: number;
}

/** With a very low compression and very uneven weights, a merge can leave more centroids than the capacity. */
const ROOM_FOR_ANY_MERGE = 64;

function checkedLength(length: number, { capacity }: TDigest): number {
  return whole('the number of centroids', length, 0, Math.max(capacity, ROOM_FOR_ANY_MERGE));
}

function checkedCentroid(mean: unknown, weight: unknown): Centroid {
  return { mean: finite('a mean', mean), weight: whole('a weight', weight, 1) };
}

function pairsOf(centroids: readonly Centroid[]): Pairs {
  return centroids.map(({ mean, weight }) => [mean, weight]);
}

/** Completes a digest that has been given its centroids and buffer. */
function finish(digest: TDigest, stored: Record<'min' | 'max' | 'merges', unknown>): TDigestSketch {
  const { centroids, buffer } = digest;
  const all = centroids.concat(buffer);
  digest.weight = whole('the total weight', weightOf(all));
  digest.merges = statistic('merges', stored.merges);
  if (all.length > 0) {
    digest.min = finite('min', stored.min);
    digest.max = finite('max', stored.max);
  }
  ensure(
    all.every(({ mean }) => mean >= digest.min && mean <= digest.max),
    'each mean must be from min to max',
  );
  ensure(
    centroids.every(({ mean }, i) => i === 0 || centroids[i - 1].mean <= mean),
    'the centroids must be in order',
  );
  return new TDigestSketch(digest);
}

export const T_DIGEST = defineType<TDigestSketch, TDigestFixture>({
  name: 'TDIS-TYPE',
  refusesCopy: true,
  size: (sketch) => sketch.current.size,
  copy: (sketch) => sketch.copy(),

  // The format has no place for a buffer's values, so saving merges it, as a read does.
  save(sketch, writer) {
    const { compression, min, max, capacity, centroids, buffer, merges } = sketch.read();
    for (const figure of [compression, min, max]) writer.double(figure);
    for (const figure of [capacity, centroids.length, buffer.length, merges]) writer.signed(figure);
    for (const figure of [weightOf(centroids), weightOf(buffer)]) writer.double(figure);
    for (const centroid of centroids) writer.double(centroid.mean);
    for (const centroid of centroids) writer.double(centroid.weight);
  },

  load(reader) {
    const digest = new TDigest(whole('compression', reader.double(), 1));
    const [min, max] = [reader.double(), reader.double()];
    ensure(reader.signed() === digest.capacity, 'its capacity does not follow from its compression');
    const length = checkedLength(reader.count(), digest);
    const [buffered, merges] = [reader.signed(), reader.signed()];
    const [weight, bufferedWeight] = [reader.double(), reader.double()];
    const means = Array.from({ length }, () => reader.double());
    digest.centroids = means.map((mean) => checkedCentroid(mean, reader.double()));
    // Only a lone observation is left unmerged, and it is the least.
    if (length === 0 && buffered === 1) digest.buffer = [checkedCentroid(min, 1)];
    ensure(
      buffered === digest.buffer.length && bufferedWeight === buffered,
      'it counts observations that it does not hold',
    );
    ensure(weight === weightOf(digest.centroids), 'its weights disagree');
    return finish(digest, { min, max, merges });
  },

  digest({ current }) {
    const { compression, min, max, centroids } = current.merged();
    return [[compression, min, max], ...centroids.map(({ mean, weight }, index) => [index, mean, weight, ''])];
  },

  toFixture: ({ current: { compression, weight, min, max, centroids, buffer, merges } }) => ({
    compression,
    ...(weight > 0 && { min, max }),
    centroids: pairsOf(centroids),
    buffer: pairsOf(buffer),
    merges,
  }),

  fromFixture({ compression, min, max, centroids, buffer, merges }) {
    const digest = new TDigest(whole('compression', compression, 1));
    checkedLength(listOf(centroids, 'centroids').length + listOf(buffer, 'buffer').length, digest);
    const read = (pairs: Pairs): Centroid[] => pairs.map((pair) => checkedCentroid(pair?.[0], pair?.[1]));
    digest.centroids = read(centroids);
    digest.buffer = read(buffer);
    return finish(digest, { min, max, merges });
  },
});
