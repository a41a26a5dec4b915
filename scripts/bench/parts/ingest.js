import { campaignsOfTurns } from '../data.js';
import { emmettRate } from '../emmett.js';
import { compared, figure, millisecondsOf, rounds } from '../figures.js';
import { ask } from '../http.js';
import { copyRate, ingestRate, warmUp } from '../turns.js';

const STORED_BYTES = `select sum(pg_total_relation_size(relid)) / (select sum(size) from ledger_shards) as bytes
  from pg_stat_user_tables`;

export async function measure(bench) {
  const { turns, repeats } = bench.sizes;
  const campaigns = campaignsOfTurns(turns);
  const lines = campaigns.flat();
  const emmett = (kind, some) =>
    bench.withStore('postgres', (store) => emmettRate(store, kind, some), { sealed: false });
  const { stock, batched, copy, ingest, rebuild, bytes } = await rounds(repeats, async () => ({
    // It is slow and steady, so a fifth of the campaigns will do.
    stock: await emmett('stock', campaigns.slice(0, campaigns.length / 5)),
    batched: await emmett('batched', campaigns),
    ...(await bench.withStore('postgres', async ({ db, serve }) => {
      const copy = await copyRate(db, lines);
      const server = await serve('ingest,api,findings');
      await warmUp(server, db, turns);
      const ingest = await ingestRate(server, db, lines);
      const bytes = Number((await db.query(STORED_BYTES)).rows[0].bytes);
      let events;
      const ms = await millisecondsOf(async () => {
        ({ events } = (await ask(server, 'mutation { rebuildReadModels { events } }')).rebuildReadModels);
      });
      return { copy, ingest, bytes, rebuild: (events / ms) * 1000 };
    })),
  }));
  return [
    compared('Turns over HTTP until queryable, Postgres mode', 'a second', ingest, 'COPY', copy, { atLeast: 0.25 }),
    compared('The same', 'a second', ingest, 'Emmett', stock, { atLeast: 4 }),
    figure('Emmett with a projection that is written once for each append', 'a second', batched),
    compared('rebuild', 'a second', rebuild, 'ingest', ingest, { atLeast: 1.5 }),
    figure('A turn as written', 'bytes', [lines.join('').length / lines.length]),
    figure('A turn as stored, with indexes, tree and read models', 'bytes', bytes),
  ];
}
