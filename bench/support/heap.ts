import { setTimeout as sleep } from 'node:timers/promises';

/** The JavaScript heap and the array buffers of this process, without their garbage. */
export async function bytesInUse(): Promise<number> {
  // Array buffers are swept a moment after the collection that found them dead.
  for (let i = 0; i < 2; i++) {
    globalThis.gc!();
    await sleep(50);
  }
  // Read at once: the next allocation claims up to a page of the heap, and all of that would count as used.
  globalThis.gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
