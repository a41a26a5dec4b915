import { chunk } from 'es-toolkit';
import { liveTurns } from '../data.js';
import { compared, figure, millisecondsOf, quantile, rateOf, rounds } from '../figures.js';
import { inParallel, post } from '../http.js';
import { PLAIN_TABLE } from '../turns.js';

const CALLERS = 32;
const SPELLS = 6;

/** Whole calls that hold at least this many turns, each as its request bodies. */
function callsOfTurns(turns, first) {
  const calls = [];
  for (let count = 0; count < turns; count += calls.at(-1).length) calls.push(liveTurns(first + calls.length));
  return calls;
}

/** Each caller holds one call at a time, and sends its next turn when the last is answered. */
async function decide(side, calls) {
  const { server, traces, times } = side;
  side.milliseconds += await millisecondsOf(() =>
    inParallel(CALLERS, calls, async (bodies) => {
      for (const body of bodies)
        times.push(await millisecondsOf(async () => traces.push(await post(`${server.url}/v1/decisions`, body))));
    }),
  );
  // What is left to project must not slow the other side.
  await server.ask('{ sessionCount }');
}

const sideOf = (server) => ({ server, traces: [], times: [], milliseconds: 0 });

/** The machine's speed drifts by more than sealing costs, so the two servers take turns, and swap who goes first. */
async function alternate(servers, decisions) {
  for (const server of servers) await decide(sideOf(server), callsOfTurns(decisions / 2, 100_000));
  const sides = servers.map(sideOf);
  const calls = callsOfTurns(decisions, 0);
  for (const [i, spell] of chunk(calls, Math.ceil(calls.length / SPELLS)).entries())
    for (const side of i % 2 ? sides.toReversed() : sides) await decide(side, spell);
  return sides.map((side) => ({ ...side, rate: (1000 * side.traces.length) / side.milliseconds }));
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
  const withServer = (sealed, work) =>
    bench.withStore('postgres', async ({ db, serve }) => work(await serve('ingest,api,findings'), db), { sealed });
  const { rate, p95, inserts, inClear } = await rounds(repeats, () =>
    withServer(false, (clear) =>
      withServer(true, async (sealed, db) => {
        const [{ rate: inClear }, { rate, times, traces }] = await alternate([clear, sealed], decisions);
        return { inClear, rate, p95: quantile(times, 0.95), inserts: await insertRate(db, traces) };
      }),
    ),
  );
  return [
    compared('Live decisions, sealed', 'a second', rate, 'in the clear', inClear, { atLeast: 0.85 }),
    compared('Live decisions, 32 callers', 'a second', rate, 'single INSERTs', inserts, { atLeast: 0.75 }),
    figure('A live decision under that load, p95', 'ms', p95),
  ];
}
