import { LazyMap } from '../base/lazy-map.js';
import type { Kind } from './kinds.js';
import { INERT, SELDOM_READ } from './other-parameters.js';
import { ACTIVE, type Declarations, type Traits } from './parameters.js';

type Read<K> = K extends Kind<infer V> ? (V extends bigint ? number : V) : never;

/** The parameters that shape the engine's behaviour, under their Redis names and in the form the code reads. */
export type Settings = { [Name in keyof typeof ACTIVE]: Read<(typeof ACTIVE)[Name][0]> };

export interface Parameter extends Traits {
  readonly name: string;
  readonly kind: Kind;
  readonly defaultText: string;
  /** True if nothing reads it. */
  readonly isInert: boolean;
}

/** By name and by alias, in lower case. */
export type ParameterTable = ReadonlyMap<string, Parameter>;

export function indexParameters(declarations: Declarations): ParameterTable {
  const table = new Map<string, Parameter>();
  for (const [name, [kind, defaultText, traits]] of Object.entries(declarations)) {
    const isInert = !Object.hasOwn(ACTIVE, name) && Object.hasOwn(INERT, name);
    const parameter = { name, kind, defaultText, isInert, ...traits };
    table.set(name, parameter);
    if (parameter.alias !== undefined) table.set(parameter.alias, parameter);
  }
  return table;
}

/** Those of Redis itself. An engine's modules may add more. */
export const PARAMETERS: ParameterTable = new LazyMap(indexParameters(ACTIVE), [
  { names: /./, load: () => indexParameters({ ...SELDOM_READ, ...INERT }) },
]);

export function defaultOf({ kind, defaultText }: Parameter): unknown {
  return kind.parse(defaultText, undefined);
}

/** A value as the code reads it. Rounding an integer beyond 2^53 changes no outcome. */
export function asSetting(value: unknown): unknown {
  return typeof value === 'bigint' ? Number(value) : value;
}

let defaults: Settings | undefined;

export function defaultSettings(): Settings {
  defaults ??= Object.fromEntries(
    Object.keys(ACTIVE).map((name) => [name, asSetting(defaultOf(PARAMETERS.get(name)!))]),
  ) as Settings;
  return { ...defaults };
}
