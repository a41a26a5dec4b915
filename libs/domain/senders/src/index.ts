export * from './account.js';
export * from './numbers.js';
export * from './record-members.js';
export * from './tally.js';
