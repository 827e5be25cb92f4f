import type { Keyspace } from './keyspace.js';

/** About what Redis moves in the millisecond that it allows itself each tick. */
const REHASH_STEPS_PER_TICK = 10_000;

/**
 * Commands only advance a rehash in tables that they use, so an idle table would keep two bucket arrays for ever.
 * Each tick therefore starts any resize that is due and moves some buckets. Tables inside values are left alone.
 * Returns true if a rehash is left that a later tick would advance.
 */
export function tendTables(keyspace: Keyspace, rehashes: boolean): boolean {
  const work = keyspace.dicts.work;
  let steps = rehashes ? REHASH_STEPS_PER_TICK : 0;
  let unfinished = false;
  for (const { contents } of keyspace.databases) {
    for (const store of [contents.keys, contents.deadlines]) {
      for (const table of store.tables) {
        if (table.bucketCount === 0) continue;
        table.shrinkIfSparse();
        table.growIfFull();
        if (!table.isRehashing) continue;
        const movedBefore = work.bucketsMoved;
        if (steps > 0) table.rehash(steps);
        steps -= work.bucketsMoved - movedBefore;
        // Even a rehash that has just ended may have left a table that is due another resize.
        unfinished = true;
      }
    }
  }
  return unfinished && rehashes && keyspace.dicts.resizing;
}
