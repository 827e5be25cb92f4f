import type { ExperimentName, ExperimentResult } from '../result.js';
import { drawFigure, type Figure } from './figure.js';
import { blockingFigures, growthFigures } from './latency-figures.js';
import type { Rows } from './marks.js';
import { chainFigures, expiryFigures, scanFigures } from './table-figures.js';

const FIGURES: Readonly<Record<ExperimentName, (tables: Record<string, Rows>) => Record<string, Figure>>> = {
  growth: growthFigures,
  chains: chainFigures,
  scan: scanFigures,
  blocking: blockingFigures,
  expiry: expiryFigures,
};

export function toPlots({ experiment, tables }: ExperimentResult): Record<string, string> {
  const figures = FIGURES[experiment](Object.fromEntries(tables.map(({ name, rows }) => [name, rows])));
  return Object.fromEntries(
    Object.entries(figures).map(([name, figure]) => [`${experiment}-${name}`, drawFigure(figure)]),
  );
}
