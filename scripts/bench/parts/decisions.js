import { liveTurns } from '../data.js';
import { compared, figure, millisecondsOf, quantile, rateOf, rounds } from '../figures.js';
import { inParallel, post } from '../http.js';
import { PLAIN_TABLE } from '../turns.js';

const CALLERS = 32;

/** Whole calls that hold at least this many turns, each as its request bodies. */
function callsOfTurns(turns, first) {
  const calls = [];
  for (let count = 0; count < turns; count += calls.at(-1).length) calls.push(liveTurns(first + calls.length));
  return calls;
}

/** Each caller holds one call at a time, and sends its next turn when the last is answered. */
async function decide(server, calls) {
  const [traces, times] = [[], []];
  const rate = await rateOf(calls.flat().length, () =>
    inParallel(CALLERS, calls, async (bodies) => {
      for (const body of bodies)
        times.push(await millisecondsOf(async () => traces.push(await post(`${server.url}/v1/decisions`, body))));
    }),
  );
  return { rate, traces, p95: quantile(times, 0.95) };
}

async function insertRate(db, traces) {
  await db.query(PLAIN_TABLE);
  return rateOf(traces.length, async () => {
    for (const [i, trace] of traces.entries())
      await db.query('insert into plain values ($1, $2)', [`turn-${i}`, trace]);
  });
}

export async function measure(bench) {
  const { decisions, repeats } = bench.sizes;
  const run = (sealed) =>
    bench.withStore(
      'postgres',
      async ({ db, serve }) => {
        const server = await serve('ingest,api,findings');
        await decide(server, callsOfTurns(decisions / 2, 100_000));
        const { rate, p95, traces } = await decide(server, callsOfTurns(decisions, 0));
        return { rate, p95, inserts: await insertRate(db, traces) };
      },
      { sealed },
    );
  const { rate, p95, inserts, inClear } = await rounds(repeats, async () => ({
    inClear: (await run(false)).rate,
    ...(await run(true)),
  }));
  return [
    compared('Live decisions, sealed', 'a second', rate, 'in the clear', inClear, { atLeast: 0.85 }),
    compared('Live decisions, 32 callers', 'a second', rate, 'single INSERTs', inserts, { atLeast: 0.75 }),
    figure('A live decision under that load, p95', 'ms', p95),
  ];
}
