export * from './calls.js';
export * from './findings.js';
export * from './gql.js';
export * from './ledger.js';
export * from './paging.js';
export * from './sessions.js';
export * from './trials.js';
export * from './verdicts.js';
