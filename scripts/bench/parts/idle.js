import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { turnLines } from '../data.js';
import { figure, rounds } from '../figures.js';
import { store } from '../http.js';

const SECONDS = 5;
/** The compiler and the collector go on for a while after start-up. */
const SETTLING_MS = 40_000;

/** User and system time. Linux counts hundredths of a second, so ticks a second are a percentage of one core. */
function cpuTicks(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return Number(fields[11]) + Number(fields[12]);
}

export function measure(bench) {
  return bench.withStore('cluster', async ({ serve }) => {
    const server = await serve('ingest,projector,api');
    await store(server, turnLines(200_000)[0]);
    await sleep(SETTLING_MS);
    const { percent } = await rounds(bench.sizes.repeats, async () => {
      const before = cpuTicks(server.child.pid);
      await sleep(SECONDS * 1000);
      return { percent: (cpuTicks(server.child.pid) - before) / SECONDS };
    });
    return [figure('An idle server with Kafka', '% of a core', percent, { under: 3 })];
  });
}
