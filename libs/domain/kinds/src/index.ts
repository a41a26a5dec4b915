export type { Adjustment } from './adjustment.js';
export { releasesOf } from './campaigns/adjustments.js';
export * from './kind.js';
export * from './kinds.js';
export * from './sessions/call-tables.js';
export { csvRows, jsonFile, RESULTS_FOLDER, type CsvCell, type Output } from './output.js';
