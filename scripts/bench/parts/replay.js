import { chunksOf } from '#lib/domain/events';
import { callLines } from '../data.js';
import { compared, rateOf, rounds } from '../figures.js';
import { projected } from '../grow.js';
import { inParallel, store } from '../http.js';

const SESSION_EVENTS = `select * from ledger_events where (stream, stream_position) > ($1, $2) and stream < 'session0'
  order by stream, stream_position limit 2000`;

async function readAndParse(db) {
  for (let after = ['session/', 0]; ;) {
    const { rows } = await db.query(SESSION_EVENTS, after);
    if (rows.length === 0) return;
    for (const { data } of rows) JSON.parse(data.toString());
    after = [rows.at(-1).stream, rows.at(-1).stream_position];
  }
}

async function load({ db, serve }, calls) {
  const server = await serve('ingest,api');
  let events = 0;
  await inParallel(2, chunksOf(callLines(0, calls), 200), async (lines) => {
    const stored = await store(server, lines.join('\n'));
    events += stored;
  });
  await projected(db);
  await db.query('analyze');
  return { server, events };
}

/** The baseline reads the same calls from a store in the clear, so it pays nothing for sealing. */
export async function measure(bench) {
  const { calls, repeats } = bench.sizes;
  const against = (clear) =>
    bench.withStore('postgres', async (sealed) => {
      const [{ server, events }] = await Promise.all([load(sealed, calls), load(clear, calls)]);
      return rounds(repeats, async () => ({
        read: await rateOf(events, () => readAndParse(clear.db)),
        replay: await rateOf(events, async () => {
          const { counts } = await bench.cli(['replay', '--all', '--url', server.url]);
          if (counts.MATCH !== calls) throw new Error(`${counts.MATCH} of ${calls} sessions matched.`);
        }),
      }));
    });
  const { read, replay } = await bench.withStore('postgres', against, { sealed: false });
  return [
    compared('replay --all, with its start-up', 'a second', replay, 'reading and parsing', read, { atLeast: 0.3 }),
  ];
}
