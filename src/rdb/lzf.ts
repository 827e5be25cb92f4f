import { ensure } from './errors.js';

// LZF is a series of literal runs and of copies from the last 8 KiB of output. `lzfjs` cannot serve: it puts no bound
// on its output. The top three bits of a control byte are 0 for a run, and otherwise the length of a copy less 2.

const LONGEST_RUN = 32;
const SHORTEST_COPY = 3;
/** A control byte with all three bits set is followed by more length. */
const EXTENDED = 7;
const LONGEST_COPY = 2 + EXTENDED + 255;
const FURTHEST_COPY = 8192;
/** The longest copy takes three bytes to write. */
const GREATEST_RATIO = LONGEST_COPY / 3;
const MOST_HASH_BITS = 14;

const DAMAGED = 'a compressed string is damaged';

export function decompress(packed: Uint8Array, length: number): Uint8Array {
  ensure(length <= packed.length * GREATEST_RATIO, 'a compressed string claims more bytes than it could hold');
  const output = new Uint8Array(length);
  let written = 0;
  for (let at = 0; at < packed.length; ) {
    const control = packed[at++];
    if (control < LONGEST_RUN) {
      const end = at + control + 1;
      ensure(end <= packed.length && written + control < length, DAMAGED);
      while (at < end) output[written++] = packed[at++];
    } else {
      const kind = control >> 5;
      const end = written + 2 + kind + (kind === EXTENDED ? packed[at++] : 0);
      let from = written - ((control & 0x1f) << 8) - packed[at++] - 1;
      ensure(at <= packed.length && from >= 0 && end <= length, DAMAGED);
      while (written < end) output[written++] = output[from++];
    }
  }
  ensure(written === length, DAMAGED);
  return output;
}

/** The compressed bytes, or undefined if they would be more than `limit`. */
export function compress(input: Uint8Array, limit: number): Uint8Array | undefined {
  const hashBits = Math.min(MOST_HASH_BITS, 32 - Math.clz32(input.length));
  const lastSeen = new Int32Array(1 << hashBits).fill(-1);
  // Writes past the end are dropped, and `written` then tells that it did not fit.
  const output = new Uint8Array(limit);
  let written = 0;
  let runStart = 0;

  const endRun = (end: number): void => {
    while (runStart < end) {
      const count = Math.min(LONGEST_RUN, end - runStart);
      output[written++] = count - 1;
      for (let i = 0; i < count; i++) output[written++] = input[runStart++];
    }
  };

  for (let at = 0; at + SHORTEST_COPY <= input.length && written <= limit; ) {
    const slot = Math.imul((input[at] << 16) | (input[at + 1] << 8) | input[at + 2], 0x9e3779b1) >>> (32 - hashBits);
    const from = lastSeen[slot];
    lastSeen[slot] = at;
    const length = from < 0 || at - from > FURTHEST_COPY ? 0 : matchLength(input, from, at);
    if (length < SHORTEST_COPY) {
      at++;
      continue;
    }
    endRun(at);
    const distance = at - from - 1;
    output[written++] = (Math.min(length - 2, EXTENDED) << 5) | (distance >> 8);
    if (length - 2 >= EXTENDED) output[written++] = length - 2 - EXTENDED;
    output[written++] = distance & 0xff;
    at += length;
    runStart = at;
  }
  endRun(input.length);
  return written <= limit ? output.subarray(0, written) : undefined;
}

function matchLength(input: Uint8Array, from: number, at: number): number {
  const longest = Math.min(LONGEST_COPY, input.length - at);
  let length = 0;
  while (length < longest && input[from + length] === input[at + length]) length++;
  return length;
}
