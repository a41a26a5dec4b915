import { constants, PerformanceObserver, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const ROOMY_HEAP_BYTES = 200 * 2 ** 20;
const GROWTH_PERCENT = { least: 40, most: 200 };

/**
 * On a large machine V8 lets garbage reach three times the live heap, which would set the memory that a service needs.
 * A low limit for every heap would make a small one collect so often that ingest loses a fifth of its speed.
 */
function limitHeapGrowth(): void {
  const room = Math.round(100 * (ROOMY_HEAP_BYTES / getHeapStatistics().used_heap_size - 1));
  const percent = Math.min(Math.max(room, GROWTH_PERCENT.least), GROWTH_PERCENT.most);
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}

const isFullCollection = (entry: object): boolean =>
  (entry as { detail: NodeGCPerformanceDetail }).detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR;

export function tuneV8(): void {
  // By default V8 optimises much of the embedded Postgres that a short command runs only once.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  limitHeapGrowth();
  new PerformanceObserver((list) => {
    if (list.getEntries().some(isFullCollection)) limitHeapGrowth();
  }).observe({ entryTypes: ['gc'] });
}
