import type { Lesson } from './types.js';

/** In the order to take them. */
export const lessons: readonly Lesson[] = [];
