import { type ChannelValue, dot, line, type Markish, type ScaleOptions } from '@observablehq/plot';
import type { ExperimentRow } from '../result.js';

export type Rows = readonly ExperimentRow[];

export const onEngine = (rows: Rows): Rows => rows.filter((row) => row.target === 'engine');
export const onRedis = (rows: Rows): Rows => rows.filter((row) => row.target === 'redis');

export const distinct = (rows: Rows, column: string): string[] => [...new Set(rows.map((row) => String(row[column])))];

/** One row for each of `columns` that has a figure, with its label as `measure` and the figure as `value`. */
export function byMeasure(rows: Rows, columns: Record<string, string>): ExperimentRow[] {
  return Object.entries(columns).flatMap(([column, measure]) =>
    rows.filter((row) => row[column] !== null).map((row) => ({ ...row, measure, value: row[column] })),
  );
}

/** The engine as lines, and Redis as rings that lie on them where the two agree. */
export function linesAndRings(rows: Rows, x: string, y: string, stroke: ChannelValue): Markish[] {
  return [
    line(onEngine(rows), { x, y, stroke, z: stroke, sort: x, strokeWidth: 2 }),
    dot(onEngine(rows), { x, y, fill: stroke, r: 2 }),
    dot(onRedis(rows), { x, y, stroke, r: 5 }),
  ];
}

/** The key to `linesAndRings`, if there are any rings. */
export const ringsRemark = (rows: Rows): string => (onRedis(rows).length > 0 ? 'lines: engine; rings: Redis' : '');

export function duration(micros: number): string {
  const [size, unit] =
    micros >= 1e6 ? [1e6, 's'] : micros >= 1e3 ? [1e3, 'ms'] : micros >= 1 ? [1, 'µs'] : [1e-3, 'ns'];
  return `${Number((micros / size).toPrecision(3))} ${unit}`;
}

/** A logarithmic scale of times in µs, with a tick at each power of ten. */
export function timeScale(rows: Rows, column: string, label: string | null): ScaleOptions {
  const powers = rows.map((row) => Math.log10(Number(row[column]))).filter(Number.isFinite);
  const least = Math.floor(powers.length === 0 ? 0 : Math.min(...powers));
  const most = Math.ceil(Math.max(least + 1, ...powers));
  const ticks = Array.from({ length: most - least + 1 }, (_, i) => 10 ** (least + i));
  return { type: 'log', domain: [ticks[0], ticks.at(-1)], ticks, tickFormat: duration, grid: true, label, clamp: true };
}
