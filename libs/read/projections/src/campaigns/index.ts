import { sql } from 'kysely';
import { RULES_REVISION } from '#lib/domain/answers';
import { campaignStream, releaseStream } from '#lib/domain/campaigns';
import { FINDING_RULES_VERSION } from '#lib/domain/findings';
import type { Database } from '#lib/write/ledger';
import type { Projection } from '../projection.js';
import { isolateFailures } from '../projector/failures.js';
import { apply } from './apply.js';
import { refreshCampaign } from './refresh-campaign.js';
import { refreshRelease } from './refresh-release.js';
import { CAMPAIGN_TABLES, ownTables } from './tables.js';
import { CAMPAIGN_VIEWS } from './views.js';

const NAME = 'campaigns';

/** Takes one stale unit a step further. Releases come last, so that all their changed campaigns share one fold. */
async function refresh(db: Database): Promise<boolean> {
  const store = { db, tables: ownTables(db) };
  async function step(
    table: 'campaign_streams' | 'release_streams',
    { id, last_event_id }: { id: string; last_event_id: string | null },
    stream: string,
    work: () => Promise<boolean> | Promise<void>,
  ): Promise<true> {
    const outcome = { unfinished: false };
    await isolateFailures(db, {
      projection: NAME,
      units: [id],
      work: async () => void (outcome.unfinished = (await work()) === true),
      culpritOf: () => ({ stream, eventId: last_event_id ?? undefined }),
    });
    if (!outcome.unfinished) await store.tables.updateTable(table).set({ stale: false }).where('id', '=', id).execute();
    return true;
  }

  const isStale = sql<boolean>`stale`;
  const campaign = await store.tables
    .selectFrom('campaign_streams')
    .selectAll()
    .where(isStale)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  if (campaign)
    return step('campaign_streams', campaign, campaignStream(campaign.id), () => refreshCampaign(store, campaign));
  const release = await store.tables
    .selectFrom('release_streams')
    .selectAll()
    .where(isStale)
    .limit(1)
    .executeTakeFirst();
  return release
    ? step('release_streams', release, releaseStream(release.id), () => refreshRelease(store, release))
    : false;
}

/** Runs, cells, campaigns, releases, and what the finding rules see in them. */
export const campaignsProjection: Projection = {
  name: NAME,
  version: 5 + RULES_REVISION + FINDING_RULES_VERSION,
  streams: [campaignStream(''), releaseStream('')],
  async create(tx) {
    for (const statement of CAMPAIGN_TABLES) await sql.raw(statement).execute(tx);
  },
  apply,
  refresh,
  views: CAMPAIGN_VIEWS,
};

export { readView } from './campaign-view.js';
export { citedEvents, runsWithEvents } from './cited-events.js';
export { naturalId, resultsOfRow, RUN_COLUMNS, runDecoder, withProfiles, type RunRow } from './encoding.js';
export { namedReleases, ReleaseCampaigns, type FoldedCampaign } from './release-campaigns.js';
export { campaignTables, NO_RELEASE, type CampaignTables, type Tables } from './tables.js';
