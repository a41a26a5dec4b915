import { callId, callLines } from './data.js';
import { millisecondsOf } from './figures.js';
import { ask, store } from './http.js';

const ERASURES = 25;
/** Far past the calls that queries ask about. */
const FIRST = 100_000;

/** The milliseconds that each of some calls takes to erase. They are sent for this, and are the same at each size. */
export async function erasureTimes(ingest, api, round) {
  const lines = callLines(FIRST, ERASURES).map((line) => line.replace(/"call-(\d+)"/, `"call-$1-${round}"`));
  await store(ingest, lines.join('\n'));
  const times = [];
  for (let i = 0; i < ERASURES; i++) {
    const query = `mutation { erase(sessions: ["${callId(FIRST + i)}-${round}"], reason: "Timed") { dryRun } }`;
    times.push(await millisecondsOf(() => ask(api, query)));
  }
  return times;
}
