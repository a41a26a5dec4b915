import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMsOf } from '../../lib/process-usage.js';
import { turnLines } from '../data.js';
import { figure, rounds } from '../figures.js';
import { store } from '../http.js';

const SECONDS = 5;
/** The compiler and the collector go on for a while after start-up. */
const SETTLING_MS = 40_000;

export function measure(bench) {
  return bench.withStore('cluster', async ({ serve }) => {
    const server = await serve('ingest,projector,api');
    await store(server, turnLines(200_000)[0]);
    await sleep(SETTLING_MS);
    const { percent } = await rounds(bench.sizes.repeats, async () => {
      const before = cpuMsOf(server.child.pid);
      await sleep(SECONDS * 1000);
      return { percent: (100 * (cpuMsOf(server.child.pid) - before)) / (SECONDS * 1000) };
    });
    return [figure('An idle server with Kafka', '% of a core', percent, { under: 3 })];
  });
}
