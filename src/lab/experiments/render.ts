import type { ExperimentResult } from './result.js';

export const FORMATS = ['table', 'json', 'csv'] as const;

export type ExperimentFormat = (typeof FORMATS)[number];

/** The libraries that lay out and plot are large, so they load only when first used. */
async function outputFor(result: ExperimentResult): Promise<typeof import('./output/index.js')> {
  if (result?.version !== 1) throw new TypeError('Expected a result of runExperiment(), in format version 1');
  return import('./output/index.js');
}

/** A result as text: aligned Markdown tables, JSON, or one CSV file. */
export async function formatExperiment(result: ExperimentResult, format: ExperimentFormat = 'table'): Promise<string> {
  if (!FORMATS.includes(format)) throw new TypeError(`format must be one of ${FORMATS.join(', ')}`);
  const { toCsv, toText } = await outputFor(result);
  if (format === 'json') return `${JSON.stringify(result, null, 2)}\n`;
  return format === 'csv' ? toCsv(result) : toText(result);
}

/** A result's plots, by name, each a whole SVG document. */
export async function plotExperiment(result: ExperimentResult): Promise<Record<string, string>> {
  return (await outputFor(result)).toPlots(result);
}
