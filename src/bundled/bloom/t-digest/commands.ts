import { arityError } from '../../../base/errors.js';
import { INT64_MIN } from '../../../base/integers.js';
import { type CommandResult, reply } from '../../../modules/results.js';
import { accessOf, type Command, doubleIn, fail, fields, integerIn, SILENT, wordIn } from '../commands.js';
import type { Context } from '../settings.js';
import { TDigest, weightOf } from './digest.js';
import { shareBelow, trimmedMean, valueAt } from './estimates.js';
import { TDigestSketch } from './sketch.js';
import { T_DIGEST } from './type.js';

const { writes, writesFast, reads, readsFast } = accessOf('tdigest', ['readonly']);

const DEFAULT_COMPRESSION = 100;
/** The ranks that stand for an empty digest, and for a value before the first observation. */
const NO_OBSERVATIONS = -2;
const BEFORE_FIRST = -1;

function refuse(reason: string): never {
  return fail(`ERR T-Digest: ${reason}`);
}

function existing(context: Context, key: string): TDigestSketch {
  return context.get(key, T_DIGEST) ?? refuse('key does not exist');
}

function numberIn(argument: string, what: string): number {
  return doubleIn(argument) ?? refuse(`error parsing ${what}`);
}

function compressionIn(argument: string): number {
  const compression = integerIn(argument) ?? refuse('error parsing compression parameter');
  return compression > 0 ? compression : refuse('compression parameter needs to be a positive integer');
}

/** Weights are doubles here, and must stay exact. */
function checkWeight(weight: number): void {
  if (!Number.isSafeInteger(weight)) refuse('overflow detected');
}

function store(context: Context, key: string, digest: TDigest, effect?: string[]): CommandResult {
  context.put(key, T_DIGEST, new TDigestSketch(digest), { ...SILENT, effect });
  return reply.ok;
}

function create(context: Context, [key, ...words]: string[]): CommandResult {
  if (words.length !== 0 && words.length !== 2) throw arityError('tdigest.create');
  if (context.get(key, T_DIGEST)) refuse('key already exists');
  if (words.length > 0 && wordIn(words[0]) !== 'compression') refuse('wrong keyword');
  return store(context, key, new TDigest(words.length > 0 ? compressionIn(words[1]) : DEFAULT_COMPRESSION));
}

function add(context: Context, args: string[]): CommandResult {
  const [key, ...texts] = args;
  const sketch = existing(context, key);
  const values = texts.map((text) => {
    const value = numberIn(text, 'val parameter');
    return Number.isFinite(value) ? value : refuse('val parameter needs to be a finite number');
  });
  checkWeight(sketch.current.weight + values.length);
  if (sketch.hasUnsentMerge && !context.isEffect) {
    // A replica merges when it is sent a read, as a real one does.
    sketch.merge();
    context.put(key, T_DIGEST, sketch, { ...SILENT, effect: ['TDIGEST.QUANTILE', key, 0] });
  }
  const digest = sketch.write();
  for (const mean of values) digest.add({ mean, weight: 1 });
  context.put(key, T_DIGEST, sketch, { ...SILENT, effect: ['TDIGEST.ADD'].concat(args) });
  return reply.ok;
}

function merge(context: Context, args: string[]): CommandResult {
  const [key, countText, ...words] = args;
  // With a false count, ACL has seen none of the keys.
  if (!context.mayRead(key)) fail('NOPERM No permissions to access a key');
  const destination = context.get(key, T_DIGEST);
  const count = integerIn(countText) ?? refuse('error parsing numkeys');
  if (count <= 0) refuse('numkeys needs to be a positive integer');
  if (count > words.length) throw arityError('tdigest.merge');
  let compression: number | undefined;
  let overrides = false;
  for (let at = count; at < words.length; at++) {
    const word = wordIn(words[at]);
    if (word === 'override') overrides = true;
    else if (word !== 'compression') refuse('wrong keyword');
    else if (++at === words.length) throw arityError('tdigest.merge');
    else compression = compressionIn(words[at]);
  }
  const sources = words.slice(0, count).map((source) => existing(context, source));
  const kept = overrides ? undefined : destination;
  compression ??=
    kept?.current.compression ?? sources.reduce((most, each) => Math.max(most, each.current.compression), 0);
  const parts = kept ? [kept, ...sources] : sources;
  checkWeight(parts.reduce((sum, part) => sum + part.current.weight, 0));

  const digest = new TDigest(compression);
  for (const part of parts) {
    digest.merge();
    const { centroids, buffer } = part.merge();
    for (const centroid of centroids.concat(buffer)) digest.add(centroid);
  }
  return store(context, key, digest, ['TDIGEST.MERGE', ...args]);
}

function merged(context: Context, sketch: TDigestSketch): TDigest {
  return context.isEffect ? sketch.merge() : sketch.read();
}

/** A command that reads each argument, and then gives an estimate for each. */
function estimating(
  read: (text: string) => number,
  estimate: (digest: TDigest, input: number) => number,
): Command['run'] {
  return (context, [key, ...texts]) => {
    const sketch = existing(context, key);
    const inputs = texts.map(read);
    const digest = merged(context, sketch);
    return inputs.map((input) => reply.double(digest.centroids.length === 0 ? Number.NaN : estimate(digest, input)));
  };
}

function quantileIn(text: string): number {
  const quantile = numberIn(text, 'quantile');
  return quantile >= 0 && quantile <= 1 ? quantile : refuse('quantile should be in [0,1]');
}

/** An answer that the least and greatest observations settle needs no merge, and Redis makes none. */
function ranks(context: Context, [key, ...texts]: string[], isReverse: boolean): CommandResult {
  const sketch = existing(context, key);
  const { weight, min, max } = sketch.current;
  return texts
    .map((text) => numberIn(text, 'value'))
    .map((value) => {
      if (weight === 0) return NO_OBSERVATIONS;
      if (value < min) return isReverse ? weight : BEFORE_FIRST;
      if (value > max) return isReverse ? BEFORE_FIRST : weight;
      // A lone observation gives no estimate, and Redis turns that NaN into this integer.
      if (weight === 1) return INT64_MIN;
      const below = shareBelow(merged(context, sketch), value) * weight;
      // Either way, a half is rounded towards the rank 0.
      return isReverse ? weight - Math.round(below) : Math.ceil(below - 0.5);
    });
}

function valuesByRank(context: Context, [key, ...texts]: string[], isReverse: boolean): CommandResult {
  const sketch = existing(context, key);
  const { weight, min, max } = sketch.current;
  const valueByRank = (rank: number): number => {
    if (weight === 0) return Number.NaN;
    if (rank === 0) return isReverse ? max : min;
    if (rank >= weight) return isReverse ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
    const quantile = (isReverse ? weight - rank - 1 : rank) / weight;
    return valueAt(merged(context, sketch), quantile * weight);
  };
  return texts
    .map((text) => {
      const rank = integerIn(text) ?? refuse('error parsing rank');
      return rank >= 0 ? rank : refuse('rank needs to be non negative');
    })
    .map((rank) => reply.double(valueByRank(rank)));
}

function extreme(context: Context, key: string, end: 'min' | 'max'): CommandResult {
  const digest = existing(context, key).current;
  return reply.double(digest.weight === 0 ? Number.NaN : digest[end]);
}

export const tDigestCommands: Command[] = [
  {
    name: 'tdigest.create',
    arity: -2,
    ...writesFast,
    usage: 'key [COMPRESSION compression]',
    summary: 'Makes an empty t-digest.',
    differs:
      'A digest is limited to 256 MB, which is a compression of about 2.8 million. Its count of merges stops at 2^53 - 1.',
    run: create,
  },
  {
    name: 'tdigest.reset',
    arity: 2,
    ...writesFast,
    usage: 'key',
    summary: 'Forgets all the observations of a t-digest.',
    run: (context, [key]) => store(context, key, new TDigest(existing(context, key).current.compression)),
  },
  {
    name: 'tdigest.add',
    arity: -3,
    ...writes,
    usage: 'key value [value ...]',
    summary: 'Records observations in a t-digest.',
    run: add,
  },
  {
    name: 'tdigest.merge',
    arity: -4,
    ...writes,
    keys: [1, { countAt: 2, access: 'read', lenient: true }],
    usage: 'destination numkeys source [source ...] [COMPRESSION compression] [OVERRIDE]',
    summary: 'Adds the observations of several t-digests to one.',
    differs: 'A digest holds fewer than 2^53 observations.',
    run: merge,
  },
  {
    name: 'tdigest.min',
    arity: 2,
    ...readsFast,
    usage: 'key',
    summary: 'Gives the least observation.',
    run: (context, [key]) => extreme(context, key, 'min'),
  },
  {
    name: 'tdigest.max',
    arity: 2,
    ...readsFast,
    usage: 'key',
    summary: 'Gives the greatest observation.',
    run: (context, [key]) => extreme(context, key, 'max'),
  },
  {
    name: 'tdigest.quantile',
    arity: -3,
    ...readsFast,
    usage: 'key quantile [quantile ...]',
    summary: 'Estimates the value below which each share of the observations lies.',
    run: estimating(quantileIn, (digest, quantile) => valueAt(digest, quantile * digest.weight)),
  },
  {
    name: 'tdigest.cdf',
    arity: -3,
    ...readsFast,
    usage: 'key value [value ...]',
    summary: 'Estimates the share of the observations that lies below each value.',
    run: estimating((text) => numberIn(text, 'cdf'), shareBelow),
  },
  {
    name: 'tdigest.rank',
    arity: -3,
    ...readsFast,
    usage: 'key value [value ...]',
    summary: 'Estimates how many observations lie below each value.',
    run: (context, args) => ranks(context, args, false),
  },
  {
    name: 'tdigest.revrank',
    arity: -3,
    ...readsFast,
    usage: 'key value [value ...]',
    summary: 'Estimates how many observations lie above each value.',
    run: (context, args) => ranks(context, args, true),
  },
  {
    name: 'tdigest.byrank',
    arity: -3,
    ...readsFast,
    usage: 'key rank [rank ...]',
    summary: 'Estimates the observation at each rank, counting from the least.',
    run: (context, args) => valuesByRank(context, args, false),
  },
  {
    name: 'tdigest.byrevrank',
    arity: -3,
    ...readsFast,
    usage: 'key rank [rank ...]',
    summary: 'Estimates the observation at each rank, counting from the greatest.',
    run: (context, args) => valuesByRank(context, args, true),
  },
  {
    name: 'tdigest.trimmed_mean',
    arity: 4,
    ...reads,
    usage: 'key low_cut_quantile high_cut_quantile',
    summary: 'Estimates the mean of the observations between two quantiles.',
    run(context, [key, lowText, highText]) {
      const sketch = existing(context, key);
      const [low, high] = [numberIn(lowText, 'low_cut_percentile'), numberIn(highText, 'high_cut_percentile')];
      if ([low, high].some((cut) => cut < 0 || cut > 1)) {
        refuse('low_cut_percentile and high_cut_percentile should be in [0,1]');
      }
      if (low >= high) refuse('low_cut_percentile should be lower than high_cut_percentile');
      const digest = merged(context, sketch);
      return reply.double(digest.centroids.length === 0 ? Number.NaN : trimmedMean(digest, low, high));
    },
  },
  {
    name: 'tdigest.info',
    arity: 2,
    ...readsFast,
    usage: 'key',
    summary: "Gives a t-digest's figures.",
    run(context, [key]) {
      const { compression, capacity, centroids, buffer, weight, merges, size } = existing(context, key).current;
      return fields({
        Compression: compression,
        Capacity: capacity,
        'Merged nodes': centroids.length,
        'Unmerged nodes': buffer.length,
        'Merged weight': weightOf(centroids),
        'Unmerged weight': weightOf(buffer),
        Observations: weight,
        'Total compressions': merges,
        'Memory usage': size,
      });
    },
  },
];
