import type { Value } from './parameters.js';

export type ExperimentName = 'growth' | 'chains' | 'scan' | 'blocking' | 'expiry';

/** `null` stands for a figure that cannot be observed there, such as a cursor's steps inside a real Redis. */
export type ExperimentRow = Record<string, string | number | null>;

export interface ExperimentTable {
  name: string;
  title: string;
  /** Each field of a row, with its heading. */
  columns: Record<string, string>;
  rows: ExperimentRow[];
  /** A series is long, and is there to be plotted. The text format leaves it out. */
  isSeries: boolean;
}

/** Plain data: it survives JSON, and can be formatted or plotted later. */
export interface ExperimentResult {
  /** The version of this format. */
  version: 1;
  experiment: ExperimentName;
  seed: number;
  /** Every parameter, defaults included. */
  parameters: Record<string, Value>;
  /** The version of the real server, if one took part. */
  redisVersion: string | null;
  tables: ExperimentTable[];
  /** What was left out or done another way, and why. */
  notes: string[];
}

const SIGNIFICANT_DIGITS = 4;

function tidy(value: ExperimentRow[string] | undefined): ExperimentRow[string] {
  if (typeof value !== 'number' || Number.isInteger(value)) return value ?? null;
  return Number.isFinite(value) ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : null;
}

/** Gives each row every column, in order. Counts stay exact; other figures lose the digits that mean nothing. */
export function table<Column extends string>(
  heading: { name: string; title: string; columns: Record<Column, string>; isSeries?: boolean },
  rows: Partial<Record<NoInfer<Column>, ExperimentRow[string]>>[],
): ExperimentTable {
  const columns = Object.keys(heading.columns) as Column[];
  return {
    isSeries: false,
    ...heading,
    rows: rows.map((row) => Object.fromEntries(columns.map((column) => [column, tidy(row[column])]))),
  };
}
