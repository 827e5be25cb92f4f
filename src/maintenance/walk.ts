import type { Bytes } from '../base/bytes.js';
import { hashKey } from '../base/xxhash32.js';
import { Dict } from '../structures/dict.js';
import { orThrow, type Servers } from './targets/servers.js';
import type { Link } from './targets/source.js';
import type { Topology } from './targets/topology.js';

const START = '0';
const MOST_PASSES = 4;
/** The format's version, a hash of the servers' identity, the master's place, and that master's own cursor. */
const CURSOR = /^1-([0-9a-f]{1,8})-(\d{1,5})-(\d{1,20})$/;

export interface WalkOptions {
  match?: Bytes;
  type?: string;
  count?: number;
  unique?: boolean;
  cursor?: string;
}

export interface Step {
  master: Link;
  keys: Bytes[];
  /** Where to go on from. */
  cursor: string;
}

function stampOf({ identity }: Topology): string {
  return (hashKey(identity, 0) >>> 0).toString(16);
}

function readCursor(cursor: string): { stamp: string; place: number; position: Bytes } | undefined {
  if (cursor === START) return undefined;
  const parts = CURSOR.exec(cursor);
  if (!parts) throw new TypeError("cursor must be '0' or the cursor of a page from scanPages");
  return { stamp: parts[1], place: Number(parts[2]), position: parts[3] };
}

/**
 * SCAN over every master in turn. A cursor holds only while the servers stay the same: a restart reseeds the hash, and
 * a slot can move to a master that is already done. Clients hide both, so the servers are compared at the end, and
 * after a change the walk is made again.
 */
export async function* walk(servers: Servers, options: WalkOptions): AsyncGenerator<Step, void> {
  const { match, type, count = 1000, unique = false, cursor = START } = options;
  const filters = ['COUNT', String(count)];
  if (match !== undefined) filters.push('MATCH', match);
  if (type !== undefined) filters.push('TYPE', type);
  const seen = unique ? new Dict<true>() : undefined;

  const saved = readCursor(cursor);
  let topology = await servers.survey();
  let { place, position } = saved?.stamp === stampOf(topology) ? saved : { place: 0, position: START };
  for (let passes = 1; ; ) {
    const master = topology.masters[place];
    const [reply] = await servers.run(master, [['SCAN', position, ...filters]]);
    const [next, found] = orThrow(reply) as [Bytes, Bytes[]];
    const keys = seen ? found.filter((key) => seen.set(key, true)) : found;
    position = next;
    if (position === START && ++place === topology.masters.length) {
      const before = topology.identity;
      topology = await servers.survey();
      if (topology.identity === before) return yield { master, keys, cursor: START };
      if (++passes > MOST_PASSES) throw new Error('The servers kept restarting or moving slots, so keys may be missed');
      place = 0;
    }
    yield { master, keys, cursor: `1-${stampOf(topology)}-${place}-${position}` };
  }
}
