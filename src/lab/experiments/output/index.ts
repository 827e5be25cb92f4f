export { toCsv } from './csv.js';
export { toPlots } from './plots.js';
export { toText } from './text.js';
