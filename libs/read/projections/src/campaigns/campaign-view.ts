import {
  appliedProfile,
  CampaignEvidence,
  CampaignView,
  compareRuns,
  contentOf,
  factsAsOf,
  mergeLabels,
  runKey,
  type AppliedProfile,
  type Fact,
  type HeadLabels,
  type Run,
} from '#lib/domain/campaigns';
import type { Database } from '#lib/write/ledger';
import { addressOf, RUN_COLUMNS, runDecoder } from './encoding.js';
import { foldRuns, inRunOrder, runGroups, type FoldedRun } from './fold-runs.js';
import { amendedRuns, amendingFacts, factsAt, inStreamOrder, type Facts } from './stream-facts.js';
import type { CampaignStream, Tables } from './tables.js';

const ROWS_AT_ONCE = 1000;

export interface Store {
  db: Database;
  tables: Tables;
}

export const streamOf = ({ tables }: Store, id: string): Promise<CampaignStream> =>
  tables.selectFrom('campaign_streams').selectAll().where('id', '=', id).executeTakeFirstOrThrow();

export async function storedProfile(tables: Tables, release: string): Promise<AppliedProfile> {
  const row = await tables.selectFrom('release_streams').select('profile').where('id', '=', release).executeTakeFirst();
  return row ? (JSON.parse(row.profile) as AppliedProfile) : appliedProfile(release, []);
}

/** All of a campaign's facts but those that only its runs need. */
export async function ownFacts({ db }: Store, stream: CampaignStream): Promise<Facts> {
  return new Map([...(await factsAt(db, stream.id, stream.positions)), ...(await amendingFacts(db, stream))]);
}

async function* storedRuns({ tables }: Store, id: string, own: Facts): AsyncGenerator<FoldedRun> {
  const kinds = new Set([...own.values()].map((fact) => contentOf(fact).kind));
  const query = tables
    .selectFrom('runs')
    .select(['campaign_id', 'scenario', 'arm', 'labels', ...RUN_COLUMNS])
    .$if(kinds.has('auditLine'), (rows) => rows.select('writes'))
    .$if(kinds.has('manifest') || kinds.has('analysis'), (rows) => rows.select('sources'))
    .where('campaign_id', '=', id);
  const decode = runDecoder();
  for await (const rows of inRunOrder(query, ROWS_AT_ONCE))
    for (const row of rows) yield { run: decode(row), labels: JSON.parse(row.labels) as HeadLabels };
}

/**
 * A campaign from its runs' rows and its other events. For an earlier time or another profile, the runs that could
 * differ from their rows are folded again.
 */
export async function readView(
  store: Store,
  id: string,
  profile: AppliedProfile,
  asOf?: string,
): Promise<CampaignView> {
  const stream = await streamOf(store, id);
  const own = await ownFacts(store, stream);
  const standing = (facts: Facts): Fact[] =>
    asOf === undefined ? inStreamOrder(facts) : factsAsOf(inStreamOrder(facts), asOf);
  const facts = standing(own);
  const runs: Run[] = [];
  const remainder = { labels: null as HeadLabels | null, eventCount: stream.length - own.size };
  const add = ({ run, labels }: FoldedRun): void => {
    runs.push(run);
    remainder.labels = mergeLabels(remainder.labels ?? labels, labels);
  };

  const refolded = new Set<string>();
  if (asOf !== undefined || profile.digest !== stream.runs_profile) {
    const amended = new Set(amendedRuns(own).map(runKey));
    const isCurrent = profile.digest === stream.runs_profile;
    for await (const group of runGroups(
      store.tables.selectFrom('run_streams').selectAll().where('campaign_id', '=', id),
    )) {
      const wanted = group.filter(
        (run) => !isCurrent || run.stale || run.newest_at > (asOf ?? '') || amended.has(runKey(addressOf(run))),
      );
      if (wanted.length === 0) continue;
      const all = new Map([
        ...own,
        ...(await factsAt(
          store.db,
          id,
          wanted.flatMap(({ positions }) => positions),
        )),
      ]);
      const evidence = new CampaignEvidence(id, standing(all));
      remainder.eventCount -= all.size - own.size - (evidence.eventCount - facts.length);
      for (const run of wanted) refolded.add(runKey(addressOf(run)));
      foldRuns(evidence, wanted, profile.rules).forEach(add);
    }
  }
  for await (const stored of storedRuns(store, id, own)) if (!refolded.has(runKey(stored.run))) add(stored);

  const evidence = new CampaignEvidence(id, facts, { ...remainder, lastReceivedAt: stream.last_received_at });
  return new CampaignView(evidence, profile, runs.sort(compareRuns));
}
