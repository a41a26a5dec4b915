import { partition } from 'es-toolkit';
import { sql } from 'kysely';
import { failureCaveats, linkCampaigns, releaseAnswer, type ReleaseAnswer } from '#lib/domain/answers';
import {
  appliedProfile,
  builtInProfile,
  campaignStream,
  checkReleasePublications,
  gateOf,
  releaseStream,
  ReleaseView,
  scenarioHistories,
  summaryOfHistory,
  type AppliedProfile,
  type Gate,
  type GateConditions,
  type HistorySummary,
  type Publication,
} from '#lib/domain/campaigns';
import { ProbativeError, standingEvents, type LedgerEvent } from '#lib/domain/events';
import { evaluationStream } from '#lib/domain/trials';
import {
  campaignTables,
  ReleaseCampaigns,
  type CampaignTables,
  type FoldedCampaign,
  type Tables,
} from '#lib/read/projections';
import type { Database, Ledger, ProjectionFailure } from '#lib/write/ledger';
import type { CampaignStore, FoundCampaign } from './campaign-store.js';
import { isAnyOf } from '../filters.js';
import type { TrialStore } from '../trial-store.js';

export interface ReleaseListing {
  id: string;
  profile: AppliedProfile;
  /** Set to read the release as it stood at that time. */
  asOf?: string;
  onlyTrials?: boolean;
}

/** A release that only evaluations name has no row of verdicts, and no profile. */
const listingOf = ({ id, profile }: { id: string; profile: string | null }): ReleaseListing =>
  profile === null
    ? { id, profile: appliedProfile(id, []), onlyTrials: true }
    : { id, profile: JSON.parse(profile) as AppliedProfile };

export interface ReleaseDate {
  id: string;
  /** Of its newest campaign or evaluation. */
  at: string | null;
  /** Its own stream holds only the profile that ships with Probative. */
  isBuiltIn: boolean;
}

const NAMED = sql`(
  select id, profile from read_models.releases
  union all select id, null from read_models.trial_releases where has_evaluations) named`;

export type FoundRelease = ReleaseAnswer<FoundCampaign> & { profile: AppliedProfile };

/** Reads releases and their verdicts: from their rows, or for an earlier time by folding. */
export class ReleaseStore {
  private readonly tables: Tables;

  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
    private readonly campaignStore: CampaignStore,
    private readonly trials: TrialStore,
  ) {
    this.tables = campaignTables(db);
  }

  async byId(ids: readonly string[]): Promise<ReleaseListing[]> {
    const { rows } = await sql<{ id: string; profile: string | null }>`
      select distinct on (id) id, profile from ${NAMED} where ${isAnyOf('id', ids)} order by id, profile`.execute(
      this.db,
    );
    return rows.map(listingOf);
  }

  /** Of every release, in the order of ids. */
  async dates(): Promise<Map<string, ReleaseDate>> {
    const { rows } = await sql<ReleaseDate>`
      select id, nullif(greatest(evaluated.at, (select max(ranked_at) from read_models.campaigns where release = ids.id)), '') as at,
        id = ${builtInProfile.release} and (select length <= 1 from read_models.release_streams s where s.id = ids.id)
          as "isBuiltIn"
      from (select distinct id from ${NAMED}) ids left join (
        select id, max(ranked_at) as at from (select unnest(releases) collate "C" as id, ranked_at from read_models.evaluations) filed
        group by id) evaluated using (id)
      order by id`.execute(this.db);
    return new Map(rows.map((row) => [row.id, row]));
  }

  async histories(release: ReleaseListing): Promise<HistorySummary[]> {
    if (release.onlyTrials) return [];
    if (release.asOf) return scenarioHistories(await this.campaigns(release)).map(summaryOfHistory);
    return JSON.parse((await this.row(release.id, 'histories')).json) as HistorySummary[];
  }

  async answer(release: ReleaseListing): Promise<FoundRelease> {
    const answer = await this.verdicts(release);
    const failed = failureCaveats(await this.failures(release.id));
    for (const { caveats } of [answer.substrateVerdict, answer.nhiVerdict]) caveats.unshift(...failed);
    return answer;
  }

  async gate(release: ReleaseListing, conditions: GateConditions): Promise<Gate> {
    const answer = await this.verdicts(release);
    const checks = await this.trials.checks({ ...release, profile: answer.profile });
    const unprojected = (await this.failures(release.id, checks.length > 0)).map(({ eventId }) => eventId);
    return gateOf(answer, { ...conditions, checks, unprojected });
  }

  async published(release: ReleaseListing): Promise<Publication[]> {
    const { id, asOf } = release;
    if (release.onlyTrials) return [];
    if (!asOf) return JSON.parse((await this.row(id, 'published')).json) as Publication[];
    const events = (await this.events(id)).filter(({ occurredAt, receivedAt }) => (occurredAt ?? receivedAt) <= asOf);
    const reader = this.reader(release);
    return checkReleasePublications(await this.stood(release, asOf, reader), standingEvents(events), reader);
  }

  /** All of its own. */
  async campaigns(release: ReleaseListing): Promise<FoldedCampaign[]> {
    return release.asOf ? (await this.stood(release, release.asOf)).campaigns : this.reader(release).own();
  }

  /** The release's own stream: its profiles, what was published about it, and corrections of those. */
  events(id: string): Promise<LedgerEvent[]> {
    return this.ledger.readStream(releaseStream(id));
  }

  private async verdicts(release: ReleaseListing): Promise<FoundRelease> {
    const { id, profile, asOf } = release;
    if (release.onlyTrials) return { ...releaseAnswer(new ReleaseView(id, profile, [], asOf ?? '')), profile };
    if (asOf) return { ...releaseAnswer(await this.stood(release, asOf)), profile };
    const row = await this.row(id, 'answer');
    const answer = JSON.parse(row.json) as ReleaseAnswer<string>;
    const ids: string[] = [];
    linkCampaigns(answer, (campaign) => ids.push(campaign));
    const campaigns = new Map((await this.campaignStore.byId(ids)).map((campaign) => [campaign.id, campaign]));
    return {
      ...linkCampaigns(answer, (campaign) => campaigns.get(campaign) ?? changed(id)),
      profile: listingOf(row).profile,
    };
  }

  private async row(
    id: string,
    column: keyof CampaignTables['releases'],
  ): Promise<{ id: string; profile: string; json: string }> {
    const row = await this.tables
      .selectFrom('releases')
      .select(['id', 'profile', sql.ref<string>(column).as('json')])
      .where('id', '=', id)
      .where('valid_from', '<=', new Date().toISOString())
      .orderBy('valid_from', 'desc')
      .limit(1)
      .executeTakeFirst();
    return row ?? changed(id);
  }

  private reader({ id, profile }: ReleaseListing): ReleaseCampaigns {
    return new ReleaseCampaigns({ db: this.db, tables: this.tables }, id, profile);
  }

  private async stood(release: ReleaseListing, asOf: string, reader = this.reader(release)): Promise<ReleaseView> {
    const then: FoldedCampaign[] = [];
    for (const campaign of await reader.own()) then.push(await reader.asOf(campaign, asOf));
    for (const head of await reader.strayHeads()) then.push(await reader.asOf(await reader.stray(head), asOf));
    // A campaign that had not yet named its release was a stray then.
    const [own, strays] = partition(then, ({ releaseId }) => releaseId === release.id);
    return new ReleaseView(release.id, release.profile, own, asOf, strays);
  }

  /** Those that may be this release's. A campaign that never got a row could be any release's, as could an evaluation. */
  private async failures(release: string, withTrials = false): Promise<ProjectionFailure[]> {
    const { rows } = await sql<ProjectionFailure>`
      select stream, event_id as "eventId", projection, message from projection_failures
      where stream = ${releaseStream(release)} or (${withTrials} and starts_with(stream, ${evaluationStream('')}))
        or (starts_with(stream, ${campaignStream('')}) and not exists (
        select from read_models.campaigns where ${campaignStream('')} || id = stream and release <> ${release}))
      order by 1, 2`.execute(this.db);
    return rows;
  }
}

function changed(release: string): never {
  throw new ProbativeError('BEHIND', `The campaigns of ${release} changed while it was being read. Try again.`);
}
