import { pick } from 'es-toolkit';
import { sql } from 'kysely';
import { campaignDetails, cellAnswers } from '#lib/domain/answers';
import {
  campaignOf,
  cellCaveats,
  datingIn,
  LISTED_FIELDS,
  possibleReleases,
  rankOf,
  releaseKeysOf,
  type Campaign,
  type CampaignHead,
  type CampaignView,
} from '#lib/domain/campaigns';
import { foldName, latestTime, printable } from '#lib/domain/events';
import { signalsOf } from '#lib/domain/findings';
import { insertRows } from '../insert-rows.js';
import { readView, storedProfile, type Store } from './campaign-view.js';
import { codesOf, encode, naturalId, stampOf } from './encoding.js';
import { refreshRuns } from './refresh-runs.js';
import { namedReleases } from './release-campaigns.js';
import { resolveSignals } from './signals.js';
import { NO_RELEASE, type CampaignStream } from './tables.js';

const overviewOf = (campaign: Campaign): object => ({
  framework: campaign.framework,
  transport: campaign.transport,
  completed_at: campaign.completedAt,
  withdrawn: campaign.head.withdrawn,
  overall_pass: campaign.overallPass,
  doubts: codesOf(campaign.doubts),
  nhi_verdict: campaign.nhiVerdict.value,
  caveats: codesOf(campaign.caveats),
  reports: campaign.reports.map(({ scenario, status }) => ({ scenario: printable(scenario), status })),
});

async function saveCampaign({ db, tables }: Store, stream: CampaignStream, view: CampaignView): Promise<void> {
  const campaign = campaignOf(view);
  const { id, framework, transport, finished, head } = campaign;
  const { recorded } = view.evidence;
  const stamp = stampOf(stream.last_event_id, view.profile);
  await insertRows(db, 'campaigns', [
    {
      id,
      ...stamp,
      release: stream.release,
      framework: framework && foldName(framework),
      transport: transport && foldName(transport),
      finished,
      stray_keys: releaseKeysOf(head),
      has_counted_runs: campaign.hasCountedRuns,
      oldest_at: stream.oldest_at,
      newest_at: recorded.map(datingIn(recorded)).reduce<string | null>(latestTime, stream.newest_run_at),
      overview: overviewOf(campaign),
      listing: encode(pick(campaign, LISTED_FIELDS)),
      head: encode(head),
      outcome: encode(campaign),
      details: encode(campaignDetails(view)),
      ranked_at: rankOf(head),
      natural_id: naturalId(id),
      passed: campaign.overallPass,
      withdrawn: head.withdrawn,
      results: encode({
        id,
        framework,
        transport,
        reports: campaign.reports.map((report) => pick(report, ['scenario', 'status'])),
      }),
      signals: encode(await resolveSignals(tables, signalsOf(view))),
    },
  ]);
  const cells = cellAnswers(view).map((cell, place) => ({
    campaign_id: id,
    place,
    ...stamp,
    counted: cell.counted,
    caveats: codesOf(cellCaveats(cell.ownCaveats, campaign.caveats)),
    answer: encode(cell),
  }));
  await tables.deleteFrom('cells').where('campaign_id', '=', id).execute();
  await insertRows(db, 'cells', cells);
}

/** One step towards a campaign's rows: first its runs, then the rest. False once they are current. */
export async function refreshCampaign(store: Store, stream: CampaignStream): Promise<boolean> {
  const { db, tables } = store;
  const { id } = stream;
  const profile = await storedProfile(tables, stream.release);
  if (await refreshRuns(store, stream, profile)) return true;

  const view = await readView(store, id, profile);
  const release = view.releaseId ?? NO_RELEASE;
  if (release !== stream.release) {
    await tables.updateTable('campaign_streams').set({ release }).where('id', '=', id).execute();
    return true;
  }
  const unnamed = { id: release, length: 0, named: false, profile: JSON.stringify(profile), stale: false };
  await insertRows(db, 'release_streams', [unnamed], sql`on conflict do nothing`);
  const before = await tables.deleteFrom('campaigns').where('id', '=', id).returning('head').execute();
  await saveCampaign(store, stream, view);

  const known = await namedReleases(tables);
  const heads = [view.evidence.head, ...before.map(({ head }) => JSON.parse(head) as CampaignHead)];
  const affected = heads.flatMap((head) => [head.release?.value ?? NO_RELEASE, ...possibleReleases(head, known)]);
  await tables
    .updateTable('release_streams')
    .set({ stale: true, last_event_id: stream.last_event_id })
    .where('id', 'in', affected)
    .execute();
  return false;
}
