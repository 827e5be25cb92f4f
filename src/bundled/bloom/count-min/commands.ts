import { arityError, ReplyError } from '../../../base/errors.js';
import { exactBytes } from '../../../base/exact-text.js';
import { parseInt64 } from '../../../base/integers.js';
import { type CommandResult, reply } from '../../../modules/results.js';
import {
  accessOf,
  type Command,
  doubleIn,
  fail,
  fields,
  indexOfWord,
  integerIn,
  isTaken,
  pairsIn,
  SILENT,
  within,
} from '../commands.js';
import type { Context } from '../settings.js';
import { CountMinSketch, SATURATED } from './sketch.js';
import { COUNT_MIN } from './type.js';

const { writes, writesFast, reads, readsFast } = accessOf('cms', ['readonly']);

function existing(context: Context, key: string): CountMinSketch {
  return context.get(key, COUNT_MIN) ?? fail('CMS: key does not exist');
}

function create(context: Context, key: string, readShape: () => [width: number, depth: number]): CommandResult {
  if (isTaken(context, key, COUNT_MIN)) fail('CMS: key already exists');
  context.put(key, COUNT_MIN, new CountMinSketch(...readShape()), SILENT);
  return reply.ok;
}

function positiveIn(argument: string): number | undefined {
  return within(integerIn(argument), 1, Number.POSITIVE_INFINITY);
}

function fractionIn(argument: string): number | undefined {
  const fraction = doubleIn(argument);
  return fraction !== undefined && fraction > 0 && fraction < 1 ? fraction : undefined;
}

function increase(context: Context, [key, ...pairs]: string[]): CommandResult {
  if (pairs.length % 2 !== 0) throw arityError('cms.incrby');
  const sketch = existing(context, key);
  const increments = pairsIn(pairs).map(([item, text]) => {
    const increment = parseInt64(text) ?? fail('CMS: Cannot parse number');
    if (increment < 0) fail('CMS: Number cannot be negative');
    return [exactBytes(item), BigInt(increment)] as const;
  });
  const counts = increments.map(([item, increment]) => sketch.increase(item, increment));
  context.put(key, COUNT_MIN, sketch, SILENT);
  return counts.map((count) => (count === SATURATED ? new ReplyError('CMS: INCRBY overflow') : count));
}

function merge(context: Context, args: string[]): CommandResult {
  const [key, countText, ...words] = args;
  const { width, depth } = existing(context, key);
  const count = integerIn(countText) ?? fail('CMS: invalid numkeys');
  if (count <= 0) fail('CMS: Number of keys must be positive');
  const weightsAt = indexOfWord(words, 'weights');
  if (weightsAt < 0 && words.length !== count) fail('CMS: wrong number of keys');
  if (weightsAt >= 0 && (weightsAt !== count || words.length !== 2 * count + 1)) {
    fail('CMS: wrong number of keys/weights');
  }
  const parts = words.slice(0, count).map((source, i) => {
    const weight = weightsAt < 0 ? 1 : (parseInt64(words[weightsAt + 1 + i]) ?? fail('CMS: invalid weight value'));
    // As in Redis, only the destination is declared, so ACL has not seen the sources.
    if (!context.mayRead(source)) fail('NOPERM No permissions to access a key');
    const sketch = existing(context, source);
    if (sketch.width !== width || sketch.depth !== depth) fail('CMS: width/depth is not equal');
    return [sketch, BigInt(weight)] as const;
  });
  const sum = CountMinSketch.sum(parts) ?? fail('CMS: MERGE overflow');
  context.put(key, COUNT_MIN, sum, { ...SILENT, effect: ['CMS.MERGE', ...args] });
  return reply.ok;
}

export const countMinCommands: Command[] = [
  {
    name: 'cms.initbydim',
    arity: 4,
    ...writesFast,
    usage: 'key width depth',
    summary: 'Makes a count-min sketch of a given shape.',
    differs: 'A sketch is limited to 256 MB.',
    run: (context, [key, width, depth]) =>
      create(context, key, () => [
        positiveIn(width) ?? fail('CMS: invalid width'),
        positiveIn(depth) ?? fail('CMS: invalid depth'),
      ]),
  },
  {
    name: 'cms.initbyprob',
    arity: 4,
    ...writesFast,
    usage: 'key error probability',
    summary: 'Makes a count-min sketch that keeps to a given error.',
    differs: 'A sketch is limited to 256 MB.',
    // At this width a row is within the error at least half the time, so each row halves the chance of passing it.
    run: (context, [key, error, probability]) =>
      create(context, key, () => [
        Math.ceil(2 / (fractionIn(error) ?? fail('CMS: invalid overestimation value'))),
        Math.ceil(-Math.log2(fractionIn(probability) ?? fail('CMS: invalid prob value'))),
      ]),
  },
  {
    name: 'cms.incrby',
    arity: -4,
    ...writes,
    usage: 'key item increment [item increment ...]',
    summary: 'Counts items in a count-min sketch, and gives their new estimates.',
    run: increase,
  },
  {
    name: 'cms.query',
    arity: -3,
    ...reads,
    usage: 'key item [item ...]',
    summary: 'Estimates how often each item was counted, never too low.',
    run(context, [key, ...items]) {
      const sketch = existing(context, key);
      return items.map((item) => sketch.estimate(exactBytes(item)));
    },
  },
  {
    name: 'cms.merge',
    arity: -4,
    ...writes,
    usage: 'destination numkeys source [source ...] [WEIGHTS weight [weight ...]]',
    summary: 'Replaces a count-min sketch with the weighted sum of others.',
    differs: 'ACL checks the sources, though as in Redis only the destination is declared.',
    run: merge,
  },
  {
    name: 'cms.info',
    arity: 2,
    ...readsFast,
    usage: 'key',
    summary: "Gives a count-min sketch's shape and the sum of its increments.",
    run(context, [key]) {
      const { width, depth, total } = existing(context, key);
      return fields({ width, depth, count: BigInt.asIntN(64, total) });
    },
  },
];
