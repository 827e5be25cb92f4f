// The registry of bundled modules. A module's code is not needed until its `load` is called.
import type { Module } from '../modules/definition.js';
import { arrays } from './arrays/index.js';
import { bloom } from './bloom/index.js';
import { json } from './json/index.js';
import type { BundledModuleName } from './names.js';
import { timeSeries } from './time-series/index.js';
import { vectorSets } from './vector-sets/index.js';

export interface Bundled {
  load(): Module;
}

export const BUNDLED = {
  json: { load: () => json },
  bloom: { load: () => bloom },
  'time-series': { load: () => timeSeries },
  arrays: { load: () => arrays },
  'vector-sets': { load: () => vectorSets },
} satisfies Record<BundledModuleName, Bundled>;
