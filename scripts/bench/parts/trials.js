// `probative import` against a server: many small trials, and one very large log.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compared, figure, millisecondsOf, rateOf, rounds } from '../figures.js';
import { ask, store } from '../http.js';
import { peakMibOf } from '../../lib/process-usage.js';
import { trialLines, writeInspectLog } from '../trial-data.js';
import { copyRate } from '../turns.js';
import { withPeak } from '../with-peak.js';

const MEMORY = { under: 512 };
const RESTARTS = 9;
const CELL = `query ($id: ID!) { evaluation(id: $id) { caveats { code message } cells { tasks scored
  scores { mean standardError interval { low high } bounds { low high } passRates { k any all } } } } }`;

async function requireTrials(server, id, count) {
  const { evaluation } = await ask(server, CELL, { id });
  if (evaluation.cells[0].scored !== count) throw new Error(`${id} lacks trials: ${JSON.stringify(evaluation)}`);
}

/** From the command's start until the cell is answered. The peak is the higher of the command's and the server's. */
async function importOf(bench, { serve }, path, count) {
  const server = await serve('ingest,api,findings');
  let peakMib;
  const rate = await rateOf(count, async () => {
    ({ peakMib } = await withPeak(bench, ['import', path, '--evaluation', 'large', '--url', server.url]));
    await requireTrials(server, 'large', count);
  });
  return { rate, peak: Math.max(peakMib, peakMibOf(server.child.pid)) };
}

async function manyTrials(bench) {
  const { large, repeats } = bench.sizes;
  const [path, lines] = [join(bench.folder, 'trials.jsonl'), trialLines(large)];
  writeFileSync(path, lines.join('\n'));
  const rows = lines.map((line, i) => `large/support/agent/task-${Math.floor(i / 4)}/${i % 4}\t${line}\n`);
  const { copy, rate, peak } = await rounds(repeats, () =>
    bench.withStore('postgres', async (place) => ({
      copy: await copyRate(place.db, lines, rows),
      ...(await importOf(bench, place, path, large)),
    })),
  );
  const name = `${large.toLocaleString('en')} trials`;
  return [
    compared(`import of ${name}, Postgres mode`, 'a second', rate, 'COPY', copy, { atLeast: 0.2 }),
    figure(`Peak memory, importing ${name}`, 'MiB', [Math.max(...peak)], MEMORY),
  ];
}

async function largeLog(bench) {
  const [path, mib] = [join(bench.folder, 'inspect.json'), Math.ceil((bench.sizes.large / 1e6) * 1024)];
  const samples = await writeInspectLog(path, mib * 2 ** 20);
  const { rate, peak } = await bench.withStore('postgres', (place) => importOf(bench, place, path, samples));
  rmSync(path);
  return [
    figure(`import of an Inspect log of ${mib} MiB`, 's', [samples / rate]),
    figure('Peak memory, importing that log', 'MiB', [peak], MEMORY),
  ];
}

function cellQueries(bench) {
  const sizes = { warm: 1000, small: 1000, large: bench.sizes.small };
  return bench.withStore('postgres', async ({ serve }) => {
    const loader = await serve('ingest,api');
    for (const [id, count] of Object.entries(sizes)) {
      await store(loader, trialLines(count).join('\n'), `&evaluation=${id}`);
      await requireTrials(loader, id, count);
    }
    await loader.stop('SIGTERM');
    const times = await rounds(RESTARTS, async (round) => {
      const [server, own] = [await serve('ingest,api'), {}];
      for (const id of ['warm', ...(round % 2 ? ['small', 'large'] : ['large', 'small'])])
        own[id] = await millisecondsOf(() => requireTrials(server, id, sizes[id]));
      await server.stop('SIGTERM');
      return own;
    });
    const name = `A cell of ${sizes.large.toLocaleString('en')} trials`;
    return compared(name, 'ms', times.large, 'of 1,000', times.small, { atMost: 2 });
  });
}

export const measure = async (bench) => [
  ...(await manyTrials(bench)),
  ...(await largeLog(bench)),
  await cellQueries(bench),
];
