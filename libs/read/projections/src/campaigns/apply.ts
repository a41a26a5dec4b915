import { attempt, memoize, partition } from 'es-toolkit';
import { sql } from 'kysely';
import {
  addressKey,
  advanceHead,
  appliedProfile,
  CampaignEvidence,
  campaignOfStream,
  emptyHead,
  factOf,
  isPlaybookFact,
  namesRelease,
  releaseOfStream,
  runKey,
  runPlaceOf,
  timeOf,
  type AppliedProfile,
  type Fact,
} from '#lib/domain/campaigns';
import { groupBy, type LedgerEvent } from '#lib/domain/events';
import { Ledger, type Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import { storedProfile } from './campaign-view.js';
import { addressOf, columnsOf } from './encoding.js';
import { queueRuns, runRecords, type RunRecord } from './refresh-runs.js';
import { isAmendment } from './stream-facts.js';
import { NO_RELEASE, ownTables, type CampaignStream, type RunColumns, type RunStream } from './tables.js';

// Applying an event notes which unit it belongs to. Folding waits, so that a burst of events shares one fold.
// Only a new run is folded at once: most arrive whole, and their events then need not be read again.

type Events = [LedgerEvent, ...LedgerEvent[]];

const timesOf = (facts: Fact[]): string[] => facts.map(timeOf).sort();

const keyOf = (run: RunColumns): string => addressKey(addressOf(run));

interface Arrival {
  campaign: CampaignStream;
  runs: RunStream[];
  ofRuns: Fact[];
}

function arrivalOf(id: string, events: Events): Arrival {
  const positions = new Map(events.map((event) => [factOf(event), event.streamPosition]));
  const positionsOf = (some: Fact[]): number[] => some.flatMap((fact) => positions.get(fact) ?? []);
  const [facts, last] = [[...positions.keys()], events.at(-1) ?? events[0]];
  const [ofRuns, others] = partition(facts, isPlaybookFact);
  return {
    ofRuns,
    campaign: {
      id,
      length: last.streamPosition + 1,
      last_event_id: last.id,
      last_received_at: last.receivedAt,
      oldest_at: timesOf(facts)[0] ?? '',
      newest_run_at: timesOf(ofRuns).at(-1) ?? '',
      positions: positionsOf(others),
      amendments: positionsOf(others.filter(isAmendment)),
      release: [...others, ...ofRuns.slice(0, 1)].reduce(advanceHead, emptyHead(id)).release?.value ?? NO_RELEASE,
      runs_profile: null,
      runs_amendments: 0,
      stale: true,
    },
    runs: [...groupBy(ofRuns, (fact) => runKey(runPlaceOf(fact))).values()].map((own) => ({
      ...columnsOf({ campaignId: id, ...runPlaceOf(own[0]) }),
      positions: positionsOf(own),
      newest_at: timesOf(own).at(-1) ?? '',
      stale: true,
    })),
  };
}

const queueCampaigns = (
  tx: Database,
  campaigns: CampaignStream[],
): Promise<Pick<CampaignStream, 'id' | 'runs_profile' | 'amendments'>[]> =>
  insertRows(
    tx,
    'campaign_streams',
    campaigns,
    sql`
    on conflict (id) do update set stale = true, length = excluded.length, last_event_id = excluded.last_event_id,
      last_received_at = excluded.last_received_at, oldest_at = least(stored.oldest_at, excluded.oldest_at),
      newest_run_at = greatest(stored.newest_run_at, excluded.newest_run_at),
      positions = stored.positions || excluded.positions, amendments = stored.amendments || excluded.amendments
    returning id, runs_profile, amendments[1:1]`,
  );

async function queueRelease(tx: Database, id: string, arrived: Events): Promise<void> {
  const { stream, streamPosition, id: last_event_id } = arrived.at(-1) ?? arrived[0];
  const length = streamPosition + 1;
  const events = (await new Ledger(tx).readStreams([{ stream, to: length }])).get(stream) ?? [];
  const profile = JSON.stringify(appliedProfile(id, events));
  const row = { id, length, named: events.some(namesRelease), profile, last_event_id, stale: true };

  const tables = ownTables(tx);
  const before = await tables.selectFrom('release_streams').selectAll().where('id', '=', id).executeTakeFirst();
  await tables
    .insertInto('release_streams')
    .values(row)
    .onConflict((same) => same.column('id').doUpdateSet(row))
    .execute();
  if (before?.profile !== profile)
    await tables.updateTable('campaign_streams').set({ stale: true }).where('release', '=', id).execute();
  // A stray of other releases may turn out to be this one's.
  if (row.named && !before?.named) await tables.updateTable('release_streams').set({ stale: true }).execute();
}

/** A failure is left for `refresh` to meet again, and to blame on the campaign. */
function foldArrived({ campaign, runs, ofRuns }: Arrival, profile: AppliedProfile): RunRecord[] | null {
  return attempt(() => runRecords(new CampaignEvidence(campaign.id, ofRuns), runs, profile))[1];
}

async function queueArrivals(tx: Database, arrivals: Arrival[]): Promise<void> {
  const profileOf = memoize((release: string) => storedProfile(ownTables(tx), release));
  for (const { campaign } of arrivals) campaign.runs_profile = (await profileOf(campaign.release)).digest;
  const stored = await queueCampaigns(
    tx,
    arrivals.map(({ campaign }) => campaign),
  );
  const unamended = new Map(
    stored.filter(({ amendments }) => amendments.length === 0).map((row) => [row.id, row.runs_profile]),
  );

  const folded: RunRecord[][] = [];
  for (const arrival of arrivals) {
    const profile = await profileOf(arrival.campaign.release);
    const records = unamended.get(arrival.campaign.id) === profile.digest && foldArrived(arrival, profile);
    if (!records) continue;
    folded.push(records);
    for (const run of arrival.runs) run.stale = false;
  }
  // A run that already had events turns stale here, and its fold is dropped.
  const queued = await queueRuns(
    tx,
    arrivals.flatMap(({ runs }) => runs),
  );
  const whole = new Set(queued.filter(({ stale }) => !stale).map(keyOf));
  await insertRows(
    tx,
    'runs',
    folded.flat().filter((record) => whole.has(keyOf(record))),
  );
}

export async function apply(tx: Database, batch: LedgerEvent[]): Promise<void> {
  const arrivals: Arrival[] = [];
  for (const [stream, events] of groupBy(batch, (event) => event.stream)) {
    const [campaign, release] = [campaignOfStream(stream), releaseOfStream(stream)];
    if (campaign !== null) arrivals.push(arrivalOf(campaign, events));
    if (release !== null) await queueRelease(tx, release, events);
  }
  await queueArrivals(tx, arrivals);
}
