// One very large campaign, stored and queried by one server.
import { campaignId, endlessTurns, profiles } from '../data.js';
import { figure, millisecondsOf } from '../figures.js';
import { projected, sendTurns } from '../grow.js';
import { ask, store } from '../http.js';
import { peakMibOf } from '../../lib/process-usage.js';
import { QUERIES } from '../queries.js';

const CAMPAIGN = 0;
const MEMORY = { under: 512 };

const OTHERS = `query ($id: ID!) {
  campaign(id: $id) { caveats { code message } nhiVerdict { value } runs(first: 100) { nodes { index turns { eventId } } }
    release { nhiVerdict { value caveats { code } } substrateVerdict { value } } }
  findings(first: 100) { nodes { title } } }`;

async function query(server) {
  const id = campaignId(CAMPAIGN);
  const { text, holds } = QUERIES.playbook;
  if (!holds(await ask(server, text, { id }))) throw new Error('The campaign lacks cells.');
  await ask(server, OTHERS, { id });
}

export function measure(bench) {
  const { large } = bench.sizes;
  return bench.withStore('postgres', async ({ db, serve }) => {
    const first = await serve('ingest,api,findings');
    const turns = endlessTurns(CAMPAIGN);
    await store(first, JSON.stringify(profiles));
    await sendTurns(first, turns, large);
    await projected(db);
    await query(first);
    const storing = peakMibOf(first.child.pid);
    await first.stop('SIGTERM');

    const second = await serve('ingest,api,findings');
    await query(second);
    const addingMs = await millisecondsOf(() => sendTurns(second, turns, 6).then(() => projected(db)));
    const campaign = `a campaign of ${large.toLocaleString('en')} turns`;
    return [
      figure(`Peak memory, storing and querying ${campaign}`, 'MiB', [storing], MEMORY),
      figure('Peak memory after a restart, querying it and adding a run', 'MiB', [peakMibOf(second.child.pid)], MEMORY),
      figure('Until that run is in its figures', 's', [addingMs / 1000]),
    ];
  });
}
