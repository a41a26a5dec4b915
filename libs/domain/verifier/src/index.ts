export * from './event-line.js';
export * from './results.js';
export * from './statement.js';
export * from './verify/archive.js';
export * from './verify/fault.js';
export type { FigureFault, RulesChanged } from './verify/figure-faults.js';
export * from './verify/verify-bundle.js';
export * from './verify/erased-events.js';
