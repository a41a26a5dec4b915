import { setTimeout as sleep } from 'node:timers/promises';
import { callLines, campaignId, campaignLines, profiles, take } from './data.js';
import { inParallel, store } from './http.js';

const CALL_SHARE = 0.1;
const CALLS_AT_ONCE = 100;

/** Sends campaigns, and calls for a tenth of the events, until the ledger has `target` events. */
export async function grow(ingest, target, loaded = { events: 0, ofCalls: 0, campaigns: 0, calls: 0 }) {
  if (loaded.events === 0) await store(ingest, JSON.stringify(profiles));
  function* requests() {
    while (loaded.events < target) {
      if (loaded.ofCalls < loaded.events * CALL_SHARE) {
        const lines = callLines(loaded.calls, CALLS_AT_ONCE);
        const turns = lines.reduce((all, line) => all + JSON.parse(line).turns.length, 0);
        loaded.calls += CALLS_AT_ONCE;
        loaded.ofCalls += turns;
        loaded.events += turns;
        yield [lines.join('\n')];
      } else {
        const lines = campaignLines(loaded.campaigns);
        loaded.events += lines.length;
        yield [lines.join('\n'), `&campaign=${campaignId(loaded.campaigns++)}`];
      }
    }
  }
  await inParallel(6, requests(), (request) => store(ingest, ...request));
  return loaded;
}

const TURNS_A_REQUEST = 2000;

/** Sends the next turns of one campaign. */
export async function sendTurns(server, turns, count) {
  for (let left = count; left > 0; left -= TURNS_A_REQUEST)
    await store(server, take(turns, Math.min(left, TURNS_A_REQUEST)).join('\n'));
}

/** Resolves once the read models hold all that is recorded. It asks Postgres, so that it warms nothing in the server. */
export async function projected(db) {
  while ((await db.query('select from evidence.projections where events_behind > 0 or rebuilding')).rowCount > 0)
    await sleep(20);
}
