export * from './logger.js';
export * from './metrics.js';
export * from './spans.js';
export * from './tracing.js';
export { MAX_SENDER_LABELS } from './store-gauges.js';
