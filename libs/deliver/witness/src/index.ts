export * from './cosigner.js';
export * from './witnesses.js';
export type { WitnessStatus } from './witness-status.js';
