import type { Bytes } from './bytes.js';

/** A stretch of `length` equal bytes, starting at `inA` in one string and `inB` in the other. */
export interface CommonRun {
  inA: number;
  inB: number;
  length: number;
}

/**
 * A longest common subsequence, as its unbroken runs from last to first. Among equally long ones it picks
 * Redis's. Time is `a.length × b.length`; of the usual table it keeps one row, and one bit for each cell.
 */
export function longestCommonSubsequence(a: Bytes, b: Bytes): CommonRun[] {
  const width = b.length;
  const dropsFromA = new Uint8Array(Math.ceil((a.length * width) / 8));
  const row = new Uint32Array(width);
  for (let i = 0, cell = 0; i < a.length; i++) {
    const byte = a.charCodeAt(i);
    let left = 0;
    let diagonal = 0;
    for (let j = 0; j < width; j++, cell++) {
      const above = row[j];
      if (byte === b.charCodeAt(j)) left = diagonal + 1;
      else if (above > left) {
        left = above;
        dropsFromA[cell >>> 3] |= 1 << (cell & 7);
      }
      row[j] = left;
      diagonal = above;
    }
  }

  const runs: CommonRun[] = [];
  for (let i = a.length - 1, j = width - 1; i >= 0 && j >= 0; ) {
    let length = 0;
    while (length <= i && length <= j && a[i - length] === b[j - length]) length++;
    const cell = i * width + j;
    if (length > 0) {
      i -= length;
      j -= length;
      runs.push({ inA: i + 1, inB: j + 1, length });
    } else if (dropsFromA[cell >>> 3] & (1 << (cell & 7))) i--;
    else j--;
  }
  return runs;
}
