/** A dump or RDB file that cannot be loaded. The message says why, and in a file also where. */
export class RdbError extends Error {
  override readonly name = 'RdbError';
}

/** Data that may be sound, and that Redis could load, but of a kind that the engine does not have. */
export class UnsupportedData extends RdbError {}

/** Refuses the data unless `holds`. */
export function ensure(holds: boolean, otherwise: string): asserts holds {
  if (!holds) throw new RdbError(otherwise);
}
