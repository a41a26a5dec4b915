import { sql } from 'kysely';
import { releasesOf } from '#lib/bundle';
import { CampaignEvidence, campaignOfStream, factOf } from '#lib/campaigns';
import { CORRECTION, type Cursor } from '#lib/events';
import type { Database, Ledger } from '#lib/ledger';

/**
 * The releases that each campaign bears on at a cursor. The read model knows only the present one, so a campaign
 * that has been corrected, or has grown since, is read from its events.
 */
export async function campaignReleases(db: Database, ledger: Ledger, cursor: Cursor): Promise<Map<string, string[]>> {
  const present = await sql<{ id: string; release: string }>`
    select id, release from read_models.campaigns where release is not null`.execute(db);
  const releases = new Map(present.rows.map(({ id, release }) => [id, [release]]));
  // Second, so that it covers whatever the read model had seen.
  const unsettled = await sql<{ stream: string }>`
    select distinct stream from ledger_events
    where stream like 'campaign/%' and (type = ${CORRECTION} or position >= (${cursor}::bigint[])[shard + 1])`.execute(
    db,
  );
  for (const { stream } of unsettled.rows) {
    const id = campaignOfStream(stream) ?? '';
    const events = await ledger.readStream(stream);
    const facts = events.filter(({ shard, position }) => position < (cursor[shard] ?? 0)).map(factOf);
    releases.set(id, releasesOf(new CampaignEvidence(id, facts)));
  }
  return releases;
}
