export * from './exporter.js';
export * from './halting-log.js';
export * from './ledger-check.js';
export * from './notary.js';
export * from './signed-history.js';
export * from './signing-keys.js';
