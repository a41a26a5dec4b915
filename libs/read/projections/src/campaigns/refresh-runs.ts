import { uniqBy } from 'es-toolkit';
import { sql } from 'kysely';
import { CampaignEvidence, runKey, type AppliedProfile } from '#lib/domain/campaigns';
import type { Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import type { Store } from './campaign-view.js';
import { isAmong } from './cited-events.js';
import { addressOf, columnsOf, encodeRun, stampOf } from './encoding.js';
import { foldRuns, runGroups } from './fold-runs.js';
import { amendedRuns, amendingFacts, factsAt, inStreamOrder, type Facts } from './stream-facts.js';
import type { CampaignStream, RunColumns, RunStream } from './tables.js';

export type RunRecord = ReturnType<typeof encodeRun>;

export const queueRuns = (tx: Database, runs: RunStream[]): Promise<(RunColumns & { stale: boolean })[]> =>
  insertRows(
    tx,
    'run_streams',
    runs,
    sql`
    on conflict (campaign_id, scenario, arm, run_index) do update set stale = true,
      positions = stored.positions || excluded.positions, newest_at = greatest(stored.newest_at, excluded.newest_at)
    returning campaign_id, scenario, arm, run_index, stale`,
  );

export const runRecords = (evidence: CampaignEvidence, runs: RunStream[], profile: AppliedProfile): RunRecord[] =>
  foldRuns(evidence, runs, profile.rules).map(({ run, labels }) =>
    Object.assign(encodeRun(run), stampOf(run.eventIds?.at(-1), profile), { labels: JSON.stringify(labels) }),
  );

/** Queues the runs that a new profile or a new amendment can change. */
async function queueAffected(store: Store, stream: CampaignStream, amending: Facts, digest: string): Promise<void> {
  const { db, tables } = store;
  const { id, runs_profile, runs_amendments } = stream;
  if (digest === runs_profile && amending.size === runs_amendments) return;
  if (digest !== runs_profile && runs_profile !== null)
    await tables.updateTable('run_streams').set({ stale: true }).where('campaign_id', '=', id).execute();
  const amended = uniqBy(amendedRuns(amending), runKey).map((place) => columnsOf({ campaignId: id, ...place }));
  await queueRuns(
    db,
    amended.map((run) => ({ ...run, positions: [], newest_at: '', stale: true })),
  );
  const queuedUnder = { runs_profile: digest, runs_amendments: amending.size };
  await tables.updateTable('campaign_streams').set(queuedUnder).where('id', '=', id).execute();
}

/** Folds some of a campaign's stale runs. True if more may remain. */
export async function refreshRuns(store: Store, stream: CampaignStream, profile: AppliedProfile): Promise<boolean> {
  const { db, tables } = store;
  const amending = await amendingFacts(db, stream);
  await queueAffected(store, stream, amending, profile.digest);
  const stale = tables
    .selectFrom('run_streams')
    .selectAll()
    .where('campaign_id', '=', stream.id)
    .where(sql<boolean>`stale`);
  const groups = runGroups(stale);
  const { value: group } = await groups.next();
  if (!group) return false;

  const own = await factsAt(
    db,
    stream.id,
    group.flatMap(({ positions }) => positions),
  );
  const evidence = new CampaignEvidence(stream.id, inStreamOrder(new Map([...amending, ...own])));
  const rows = runRecords(evidence, group, profile);
  const inGroup = isAmong(group.map(addressOf));
  await tables.deleteFrom('runs').where(inGroup).execute();
  await insertRows(db, 'runs', rows);
  await tables.updateTable('run_streams').set({ stale: false }).where(inGroup).execute();
  return !(await groups.next()).done;
}
