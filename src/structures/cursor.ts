/**
 * The SCAN cursor is a bucket number that counts with its bits reversed: 0 4 2 6 1 5 3 7 for eight buckets.
 *
 * A key's bucket is the low bits of its hash. Doubling the table splits bucket 01 into 001 and 101; halving it
 * merges them again. Read backwards those numbers are 10, 100 and 101: a split adds a digit at the end. So in
 * reversed order a bucket is a stretch of one fixed line, a resize only cuts that line finer or coarser, and the
 * cursor is a point on it. Everything before the point has been visited, whatever the table's size was or is.
 * That is why the server need remember nothing between calls.
 *
 * After a shrink the point may lie inside a merged bucket, which is then returned whole. Those are the duplicates.
 */

export function reverseBits(word: number): number {
  let x = ((word >>> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  x = ((x >>> 2) & 0x33333333) | ((x & 0x33333333) << 2);
  x = ((x >>> 4) & 0x0f0f0f0f) | ((x & 0x0f0f0f0f) << 4);
  x = ((x >>> 8) & 0x00ff00ff) | ((x & 0x00ff00ff) << 8);
  return (x >>> 16) | (x << 16);
}

/** The bucket after `cursor` in a table of `mask + 1` buckets; 0 when the table is finished. */
export function nextCursor(cursor: number, mask: number): number {
  // With the bits above the mask set, the carry runs through them, clears them, and lands in the mask's top bit.
  return reverseBits((reverseBits(cursor | ~mask) + 1) | 0);
}
