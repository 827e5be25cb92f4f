import type { Bench, Experiment } from './experiment.js';
import { between, one, powerOfTwo, several } from './parameters.js';
import { ProbedSet, type TableShape } from './probed-set.js';
import { table } from './result.js';
import type { Trial } from './target.js';
import { largest } from './timing.js';

export interface ChainsOptions {
  /** The size of the table: a power of two. */
  buckets: number;
  /** The load factors to try: entries for each bucket. */
  loads: readonly number[];
}

/** A table shrinks at this load, and grows past a load of 1. */
const SHRINKS_AT = 1 / 8;
/** A lookup moves one chain, and about 63% of a full table's buckets have one: 12 sixteenths see a rehash out. */
const STAGES = 12;
const STAGES_PER_TABLE = 16;

const staysPut = (load: number): boolean => load > SHRINKS_AT && load <= 1;

/** A set with as many members as buckets, and no rehash running. */
async function fullSet(trial: Trial, buckets: number, bench: Bench): Promise<ProbedSet> {
  const set = new ProbedSet(trial, bench);
  await set.resize(buckets);
  await set.lookUp(0, buckets);
  return set;
}

function longestChain(shapes: TableShape[]): number | undefined {
  return shapes.length === 0 ? undefined : largest(shapes.flatMap(({ chains }) => [...chains.keys()]));
}

async function atLoad(trial: Trial, buckets: number, load: number, bench: Bench) {
  const set = await fullSet(trial, buckets, bench);
  if (trial.keyspace) trial.keyspace.dicts.resizing = false;
  await set.resize(Math.ceil(load * buckets));
  const shapes = await set.shapes();
  const empty = shapes.length === 0 ? Number.NaN : (shapes[0].chains.get(0) ?? 0);
  return {
    entries: set.size,
    emptyPercent: (100 * empty) / buckets,
    meanChain: set.size / (buckets - empty),
    longestChain: longestChain(shapes),
    ...set.costs(),
    commandNs: await set.lookUp(0, set.size),
    chains: shapes[0]?.chains ?? [],
  };
}

async function throughRehash(trial: Trial, buckets: number, bench: Bench) {
  const set = await fullSet(trial, buckets, bench);
  await set.resize(buckets + 1);
  const stride = buckets / STAGES_PER_TABLE;
  const rows = [];
  for (let lookups = 0; lookups <= STAGES * stride; lookups += stride) {
    const commandNs = lookups === 0 ? undefined : await set.lookUp(lookups - stride, lookups);
    const shapes = await set.shapes();
    const inNew = shapes.at(-1)?.entries;
    const inOld = inNew === undefined ? undefined : set.size - inNew;
    rows.push({ lookups, inOld, inNew, longestChain: longestChain(shapes), ...set.costs(), commandNs });
  }
  return rows;
}

const COSTS = {
  longestChain: 'Longest chain',
  comparedPerHit: 'Compared a hit',
  comparedPerMiss: 'Compared a miss',
  hitNs: 'Hit ns',
  missNs: 'Miss ns',
  commandNs: 'In a command ns',
};

const BY_LOAD = {
  name: 'loads',
  title: 'Chains and lookups by load factor',
  columns: {
    load: 'Load',
    target: 'On',
    entries: 'Entries',
    emptyPercent: 'Empty %',
    meanChain: 'Mean chain',
    ...COSTS,
  },
};

const DURING_REHASH = {
  name: 'rehash',
  title: 'While a full table doubles, moved only by lookups',
  columns: { lookups: 'Lookups', target: 'On', inOld: 'In old table', inNew: 'In new table', ...COSTS },
};

const LENGTHS = {
  name: 'lengths',
  title: 'Buckets by the length of their chain',
  columns: { load: 'Load', target: 'On', length: 'Chain length', buckets: 'Buckets', percent: '%' },
  isSeries: true,
};

export const chains: Experiment<ChainsOptions> = {
  summary: 'Chain lengths and lookup cost, by load factor and during a rehash',
  parameters: {
    buckets: one('the size of the table', 2 ** 16, powerOfTwo(2 ** 10, 2 ** 20)),
    loads: several('the load factors to try', [0.25, 0.5, 0.75, 1, 2, 4], between(0.01, 8)),
  },
  mostKeys: ({ buckets, loads }) => Math.ceil(buckets * Math.max(1, ...loads)),

  async run({ buckets, loads }, bench) {
    const byLoad = [];
    for (const load of loads) {
      for (const target of bench.targets) {
        if (target.name === 'redis' && !staysPut(load)) {
          bench.note(
            'Redis resizes a table at a load of 1/8 and past a load of 1, so those loads are the engine alone.',
          );
          continue;
        }
        bench.progress.stage = `${target.name}: load ${load}`;
        byLoad.push({ load, target: target.name, ...(await target.trial((on) => atLoad(on, buckets, load, bench))) });
      }
    }
    const stages = [];
    for (const target of bench.targets) {
      bench.progress.stage = `${target.name}: rehash`;
      const rows = await target.trial((trial) => throughRehash(trial, buckets, bench));
      stages.push(...rows.map((row) => ({ target: target.name, ...row })));
    }
    const lengths = byLoad.flatMap(({ load, target, chains }) =>
      Array.from(chains, ([length, count]) => ({
        load,
        target,
        length,
        buckets: count,
        percent: (100 * count) / buckets,
      })),
    );
    stages.sort((a, b) => a.lookups - b.lookups);
    return [table(BY_LOAD, byLoad), table(DURING_REHASH, stages), table(LENGTHS, lengths)];
  },
};
