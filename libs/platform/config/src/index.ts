export * from './config.js';
export * from './settings.js';
export * from './variables.js';
export * from './listen-fault.js';
