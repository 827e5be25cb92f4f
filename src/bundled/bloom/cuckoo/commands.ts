import { arityError, ReplyError } from '../../../base/errors.js';
import { exactBytes } from '../../../base/exact-text.js';
import { type CommandResult, reply } from '../../../modules/results.js';
import { chunkAfter, HEADER, loadChunk, readHeader } from '../chunks.js';
import {
  accessOf,
  type Command,
  fail,
  fields,
  getIfOfType,
  indexOfWord,
  integerIn,
  SILENT,
  within,
  wordIn,
} from '../commands.js';
import { LARGEST_CAPACITY, LARGEST_EXPANSION } from '../limits.js';
import type { Context } from '../settings.js';
import { CuckooFilter, type CuckooShape, powerOfTwoFrom } from './filter.js';
import { CUCKOO, fromHeader, headerOf, LARGEST_BUCKET, MOST_ITERATIONS } from './type.js';

const { writes, writesFast, reads, readsFast } = accessOf('cuckoo', ['readonly', 'fast']);

/** What became of an item, as CF.INSERTNX reports it. */
const ADDED = 1;
const PRESENT = 0;
const FULL = -1;

type Outcome = typeof ADDED | typeof PRESENT | typeof FULL | ReplyError;
type Options = Omit<CuckooShape, 'buckets'> & { readonly capacity: number };

function existing(context: Context, key: string): CuckooFilter {
  return context.get(key, CUCKOO) ?? fail('ERR not found');
}

function defaultsOf({ settings }: Context): Options {
  return {
    capacity: Math.max(settings['cf-initial-size'], 2 * settings['cf-bucket-size']),
    bucketSize: settings['cf-bucket-size'],
    maxIterations: settings['cf-max-iterations'],
    expansion: settings['cf-expansion-factor'],
  };
}

/** A replica's settings may differ, so the effect spells out every option. */
function create(context: Context, key: string, { capacity, bucketSize, maxIterations, expansion }: Options) {
  const buckets = powerOfTwoFrom(Math.floor(capacity / bucketSize));
  const filter = CuckooFilter.create({ buckets, bucketSize, maxIterations, expansion: powerOfTwoFrom(expansion) });
  const options = ['BUCKETSIZE', bucketSize, 'MAXITERATIONS', maxIterations, 'EXPANSION', expansion];
  context.put(key, CUCKOO, filter, { ...SILENT, effect: ['CF.RESERVE', key, capacity, ...options] });
  return filter;
}

function reserve(context: Context, [key, capacityText, ...words]: string[]): CommandResult {
  if (words.length % 2 !== 0) throw arityError('cf.reserve');
  const capacity = integerIn(capacityText) ?? fail('Bad capacity');
  const option = (name: string, least: number, most: number): number | undefined => {
    const at = indexOfWord(words, name.toLowerCase());
    if (at < 0) return undefined;
    const value = integerIn(words[at + 1]) ?? fail(`Couldn't parse ${name}`);
    return within(value, least, most) ?? fail(`${name}: value must be in the range [${least}, ${most}]`);
  };
  const defaults = defaultsOf(context);
  const maxIterations = option('MAXITERATIONS', 1, MOST_ITERATIONS) ?? defaults.maxIterations;
  const bucketSize = option('BUCKETSIZE', 1, LARGEST_BUCKET) ?? defaults.bucketSize;
  const expansion = option('EXPANSION', 0, LARGEST_EXPANSION) ?? defaults.expansion;
  if (within(capacity, 2 * bucketSize, LARGEST_CAPACITY) === undefined) {
    fail(`Capacity must be in the range [2 * BUCKETSIZE, ${LARGEST_CAPACITY}]`);
  }
  if (context.get(key, CUCKOO)) fail('ERR item exists');
  create(context, key, { capacity, bucketSize, maxIterations, expansion });
  return reply.ok;
}

interface Insertion {
  readonly key: string;
  readonly items: readonly string[];
  readonly onlyIfAbsent: boolean;
  readonly capacity?: number;
}

function addOne(filter: CuckooFilter, item: string, onlyIfAbsent: boolean): Outcome {
  const bytes = exactBytes(item);
  if (onlyIfAbsent && filter.has(bytes)) return PRESENT;
  try {
    return filter.add(bytes) ? ADDED : FULL;
  } catch (error) {
    if (error instanceof ReplyError) return error;
    throw error;
  }
}

function insert(context: Context, { key, items, onlyIfAbsent, capacity }: Insertion): Outcome[] {
  let filter = context.get(key, CUCKOO);
  if (filter === undefined) {
    const defaults = defaultsOf(context);
    filter = create(context, key, { ...defaults, capacity: capacity ?? defaults.capacity });
  } else if (!context.isEffect && filter.tables.length >= context.settings['cf-max-expansions']) {
    fail('Maximum expansions reached');
  }
  const outcomes = items.map((item) => addOne(filter, item, onlyIfAbsent));
  const effect = [onlyIfAbsent ? 'CF.INSERTNX' : 'CF.INSERT', key, 'ITEMS'].concat(items);
  context.put(key, CUCKOO, filter, { ...SILENT, effect });
  return outcomes;
}

function add(context: Context, [key, item]: string[], onlyIfAbsent: boolean): CommandResult {
  const [outcome] = insert(context, { key, items: [item], onlyIfAbsent });
  if (outcome === FULL) fail('Filter is full');
  return outcome instanceof ReplyError ? outcome : outcome === ADDED;
}

function insertWithOptions(context: Context, [key, ...words]: string[], onlyIfAbsent: boolean): Outcome[] {
  const tooFew = (): ReplyError => arityError(onlyIfAbsent ? 'cf.insertnx' : 'cf.insert');
  let capacity: number | undefined;
  let mayCreate = true;
  let at = 0;
  const next = (): string => {
    if (at === words.length) throw tooFew();
    return words[at++];
  };
  for (let word = wordIn(next()); word !== 'items'; word = wordIn(next())) {
    if (word === 'nocreate') mayCreate = false;
    else if (word === 'capacity') {
      capacity =
        within(integerIn(next()) ?? fail('Bad capacity'), 2 * context.settings['cf-bucket-size'], LARGEST_CAPACITY) ??
        fail(`Capacity must be in the range [cf-bucket-size * 2, ${LARGEST_CAPACITY}]`);
    } else fail('Unknown argument received');
  }
  if (at === words.length) throw tooFew();
  if (!mayCreate) existing(context, key);
  return insert(context, { key, items: words.slice(at), onlyIfAbsent, capacity });
}

function check(context: Context, [key, ...items]: string[]): boolean[] {
  const filter = getIfOfType(context, key, CUCKOO);
  return items.map((item) => filter?.has(exactBytes(item)) ?? false);
}

export const cuckooCommands: Command[] = [
  {
    name: 'cf.reserve',
    arity: -3,
    ...writesFast,
    usage: 'key capacity [BUCKETSIZE bucketsize] [MAXITERATIONS maxiterations] [EXPANSION expansion]',
    summary: 'Makes an empty cuckoo filter.',
    differs: 'A filter is limited to 256 MB, also as it grows. Its counts of items and deletions stop at 2^53 - 1.',
    run: reserve,
  },
  {
    name: 'cf.add',
    arity: 3,
    ...writes,
    usage: 'key item',
    summary: 'Puts an item in a cuckoo filter once more, making the filter if need be.',
    run: (context, args) => add(context, args, false),
  },
  {
    name: 'cf.addnx',
    arity: 3,
    ...writes,
    usage: 'key item',
    summary: 'Puts an item in a cuckoo filter unless it seems to be there.',
    run: (context, args) => add(context, args, true),
  },
  {
    name: 'cf.insert',
    arity: -4,
    ...writes,
    usage: 'key [CAPACITY capacity] [NOCREATE] ITEMS item [item ...]',
    summary: 'Puts items in a cuckoo filter, with options for making the filter.',
    run: (context, args) =>
      insertWithOptions(context, args, false).map((outcome) =>
        outcome instanceof ReplyError ? outcome : reply.byProtocol(outcome, outcome === ADDED),
      ),
  },
  {
    name: 'cf.insertnx',
    arity: -4,
    ...writes,
    usage: 'key [CAPACITY capacity] [NOCREATE] ITEMS item [item ...]',
    summary: 'Puts in a cuckoo filter those items that do not seem to be there.',
    run: (context, args) => insertWithOptions(context, args, true),
  },
  {
    name: 'cf.exists',
    arity: 3,
    ...reads,
    usage: 'key item',
    summary: 'Tells whether an item may be in a cuckoo filter.',
    run: (context, args) => check(context, args)[0],
  },
  {
    name: 'cf.mexists',
    arity: -3,
    ...reads,
    usage: 'key item [item ...]',
    summary: 'Tells for each item whether it may be in a cuckoo filter.',
    run: check,
  },
  {
    name: 'cf.count',
    arity: 3,
    ...reads,
    usage: 'key item',
    summary: 'Gives the most times that an item can be in a cuckoo filter.',
    run: (context, [key, item]) => getIfOfType(context, key, CUCKOO)?.count(exactBytes(item)) ?? 0,
  },
  {
    name: 'cf.del',
    arity: 3,
    ...writes,
    flags: ['write', 'fast'],
    usage: 'key item',
    summary: 'Takes an item out of a cuckoo filter once.',
    run(context, [key, item]) {
      const filter = getIfOfType(context, key, CUCKOO) ?? fail('Not found');
      const isDeleted = filter.delete(exactBytes(item));
      context.put(key, CUCKOO, filter, SILENT);
      return isDeleted;
    },
  },
  {
    name: 'cf.compact',
    arity: -1,
    ...reads,
    keys: [{ first: 1, lenient: true }],
    rearranges: true,
    usage: 'key',
    summary: "Moves a cuckoo filter's items to its older tables, and frees the tables that this empties.",
    differs: 'Redis does not document it, and its replies are not checked.',
    run(context, args) {
      if (args.length !== 1) throw arityError('cf.compact');
      const filter = (getIfOfType(context, args[0], CUCKOO) ?? fail('Cuckoo filter was not found')).copy();
      filter.compact('all');
      context.put(args[0], CUCKOO, filter, SILENT);
      return reply.ok;
    },
  },
  {
    name: 'cf.info',
    arity: 2,
    ...readsFast,
    usage: 'key',
    summary: "Gives a cuckoo filter's figures.",
    run(context, [key]) {
      const { size, shape, tables, items, deletes } = existing(context, key);
      return fields({
        Size: size,
        'Number of buckets': shape.buckets,
        'Number of filters': tables.length,
        'Number of items inserted': items,
        'Number of items deleted': deletes,
        'Bucket size': shape.bucketSize,
        'Expansion rate': shape.expansion,
        'Max iterations': shape.maxIterations,
      });
    },
  },
  {
    name: 'cf.debug',
    arity: -1,
    ...reads,
    keys: [{ first: 1, lenient: true }],
    usage: 'key',
    summary: 'Describes a cuckoo filter in one line.',
    differs: 'Redis does not document it, and its wording is not checked.',
    run(context, args) {
      if (args.length !== 1) throw arityError('cf.debug');
      const { shape, tables, items, deletes } = existing(context, args[0]);
      return (
        `bktsize:${shape.bucketSize} buckets:${shape.buckets} items:${items} deletes:${deletes} ` +
        `filters:${tables.length} max_iterations:${shape.maxIterations} expansion:${shape.expansion}`
      );
    },
  },
  {
    name: 'cf.scandump',
    arity: 3,
    ...reads,
    usage: 'key iterator',
    summary: 'Gives the next chunk of a cuckoo filter, for CF.LOADCHUNK.',
    run(context, [key, text]) {
      const iterator = within(integerIn(text), 0, Number.POSITIVE_INFINITY) ?? fail('Invalid position');
      const filter = existing(context, key);
      if (filter.items === 0) return [0, null];
      return iterator === 0 ? [HEADER, headerOf(filter)] : (chunkAfter(filter.tables, iterator) ?? [0, null]);
    },
  },
  {
    name: 'cf.loadchunk',
    arity: 4,
    ...writes,
    usage: 'key iterator data',
    summary: 'Rebuilds a cuckoo filter from the chunks of CF.SCANDUMP.',
    differs: 'The wording of its errors is not checked.',
    run(context, [key, text, data]) {
      const iterator = within(integerIn(text), 1, Number.POSITIVE_INFINITY) ?? fail('Invalid position');
      const chunk = context.bytes(data);
      let filter = context.get(key, CUCKOO);
      if (iterator === HEADER) {
        if (filter !== undefined) fail('ERR item exists');
        filter = readHeader(() => fromHeader(chunk), 'Invalid header');
      } else if (filter === undefined) fail('ERR not found');
      else if (!loadChunk(filter.tables, iterator, chunk)) fail("Couldn't load chunk!");
      context.put(key, CUCKOO, filter, SILENT);
      return reply.ok;
    },
  },
];
