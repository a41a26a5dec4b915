export * from './campaigns/index.js';
export * from './monitoring-store.js';
export * from './policy-store.js';
export * from './session-store.js';
export type { SessionFilter } from './session-filter.js';
export * from './findings/finding-store.js';
export type { OccurrenceKey } from './findings/session-findings.js';
export * from './stores.js';
export * from './trial-store.js';
