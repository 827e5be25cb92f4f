export { type DeleteOptions, type DeleteProgress, type DeleteResult, deleteByPattern } from './delete.js';
export { escapePattern, type ScanOptions, type ScanPage, scanKeys, scanPages } from './scan.js';
export type { Target } from './targets/target.js';
