import { scenario } from '../../support/conformance.js';

/** Plays the steps on listpacks, and again on skiplists. */
export function inBothEncodings(name, steps) {
  scenario(`${name} (listpack)`, steps);
  scenario(`${name} (skiplist)`, steps, { config: { 'zset-max-listpack-entries': '0' } });
}

/** Scores and members in turn: `0 m0 1 m1` and so on. */
export const numbered = (count) => Array.from({ length: count }, (_, i) => `${i} m${i}`).join(' ');
