import type { MethodDefinitions } from '../modules/definition.js';
import { arrayMethods } from './arrays/methods.js';
import { bloomMethods } from './bloom/methods.js';
import { jsonMethods } from './json/methods.js';
import type { BundledModuleName } from './names.js';
import { timeSeriesMethods } from './time-series/methods.js';
import { vectorSetMethods } from './vector-sets/methods.js';

/** The typed methods of each bundled module. A client has them without loading the module. */
export const METHODS_BY_MODULE = {
  json: jsonMethods,
  bloom: bloomMethods,
  'time-series': timeSeriesMethods,
  arrays: arrayMethods,
  'vector-sets': vectorSetMethods,
} satisfies Record<BundledModuleName, MethodDefinitions>;
