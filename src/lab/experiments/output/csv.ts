import Papa from 'papaparse';
import type { ExperimentResult } from '../result.js';

/** What a spreadsheet would run. The library's own pattern misses text that has a line break in it. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** All the tables in one file. Each row names its table, seed and workload, so that files can be joined. */
export function toCsv({ experiment, seed, parameters, tables }: ExperimentResult): string {
  const { keyTemplate, valueBytes } = parameters;
  const rows = tables.flatMap(({ name, rows }) =>
    rows.map((row) => ({ experiment, table: name, seed, keyTemplate, valueBytes, ...row })),
  );
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return `${Papa.unparse(rows, { columns, escapeFormulae: FORMULA })}\r\n`;
}
