import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { clamp } from 'es-toolkit';

const ROOMY_HEAP_BYTES = 200 * 2 ** 20;
const CROWDED_PROCESS_BYTES = 336 * 2 ** 20;
const PGLITE_BYTES = 384 * 2 ** 20;
const GROWTH_PERCENT = { crowded: 15, least: 40, most: 200 };
const CHECK_MS = 250;

let crowdedBytes = CROWDED_PROCESS_BYTES;

/** PGlite's memory is no garbage. Collecting harder because of it made an import take half as long again. */
export function allowForPglite(): void {
  crowdedBytes = CROWDED_PROCESS_BYTES + PGLITE_BYTES;
}

/**
 * On a large machine V8 lets garbage reach three times the live heap, which would set the memory that a service needs.
 * A low limit for every heap would make a small one collect so often that ingest loses a fifth of its speed.
 */
function limitHeapGrowth(): void {
  const { used_heap_size: used, external_memory: external } = getHeapStatistics();
  const room = clamp(Math.round(100 * (ROOMY_HEAP_BYTES / used - 1)), GROWTH_PERCENT.least, GROWTH_PERCENT.most);
  // The flag also governs the projections' thread, whose heap shows only in the size of the process.
  const isCrowded = process.memoryUsage.rss() - external > crowdedBytes;
  setFlagsFromString(`--heap-growing-percent=${isCrowded ? GROWTH_PERCENT.crowded : room}`);
}

export function tuneV8(): void {
  // By default V8 optimises much of the embedded Postgres that a short command runs only once.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  limitHeapGrowth();
  setInterval(limitHeapGrowth, CHECK_MS).unref();
}
