import type { Histogram } from './histogram.js';
import type { ExpiryWave } from './report.js';

const FEWEST_KEYS = 100;
const LEAST_SHARE = 0.2;
/** A wave's width as a part of its distance. Keys written at a steady rate put only about this share in it. */
const WIDTH = 0.01;
const NARROWEST_MS = 1000;

/** The narrow spans in which a large share of the deadlines fall, earliest first. */
export function findWaves(deadlines: Histogram): ExpiryWave[] {
  const enough = Math.max(FEWEST_KEYS, LEAST_SHARE * deadlines.count);
  const bins = deadlines.bins();
  const candidates = bins.map(([from], start) => {
    const wave = { keys: 0, from, to: from };
    for (let i = start; i < bins.length && bins[i][0] - from <= Math.max(WIDTH * from, NARROWEST_MS); i++) {
      wave.to = bins[i][0];
      wave.keys += bins[i][1];
    }
    return wave;
  });
  const waves: ExpiryWave[] = [];
  for (const wave of candidates.filter(({ keys }) => keys >= enough).sort((a, b) => b.keys - a.keys)) {
    if (waves.every(({ from, to }) => wave.to < from || wave.from > to)) waves.push(wave);
  }
  return waves.sort((a, b) => a.from - b.from);
}
