import { buckets } from './buckets.js';
import { counting } from './counting.js';
import { cursor } from './cursor.js';
import { duplicates } from './duplicates.js';
import { expiry } from './expiry.js';
import { lru } from './lru.js';
import { pages } from './pages.js';
import { rehash } from './rehash.js';
import { slots } from './slots.js';
import { ttl } from './ttl.js';
import type { Lesson } from './types.js';
import { unlink } from './unlink.js';
import { walls } from './walls.js';

/** In the order to take them. */
export const lessons: readonly Lesson[] = [
  buckets,
  rehash,
  cursor,
  counting,
  duplicates,
  pages,
  expiry,
  ttl,
  unlink,
  walls,
  slots,
  lru,
];

/** The lesson that a user means by a name, in any letter case, or by a number. */
export function findLesson(wanted: string): Lesson | undefined {
  return lessons.find(({ name }, i) => name === wanted.toLowerCase() || String(i + 1) === wanted);
}
