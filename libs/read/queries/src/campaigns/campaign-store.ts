import { sql, type RawBuilder } from 'kysely';
import {
  campaignDetails,
  cellAnswers,
  failureCaveats,
  type CampaignDetails,
  type CellAnswer,
} from '#lib/domain/answers';
import {
  campaignOf,
  campaignStream,
  type Campaign,
  type CampaignListing,
  type CampaignResults,
  type CampaignView,
  type Place,
} from '#lib/domain/campaigns';
import { foldName, groupBy } from '#lib/domain/events';
import { campaignTables, naturalId, readView, resultsOfRow, withProfiles, type Tables } from '#lib/read/projections';
import { countRows, keyset, type Database, type Ledger, type Seek } from '#lib/write/ledger';
import { allEqual, campaignColumns, isAnyOf, type CampaignFilter } from '../filters.js';

interface StoredColumns {
  outcome: Campaign;
  details: CampaignDetails;
}

/** One that is read as it stood at an earlier time has a view, and its answers come from that and not from rows. */
export type FoundCampaign = CampaignListing & { view?: CampaignView };

export type RankedCampaign = CampaignListing & { rankedAt: string };

const matching = (filter: CampaignFilter): RawBuilder<boolean> =>
  sql`${allEqual(campaignColumns(filter))} and ${filter.withoutRelease ? sql`release = ''` : sql`true`}`;

const inCellOf = ({ framework, transport }: CampaignListing): RawBuilder<boolean> =>
  sql`framework is not distinct from ${framework && foldName(framework)}
    and transport is not distinct from ${transport && foldName(transport)}`;

const byRecency = ({ after, ...seek }: Seek<[string, string]>): RawBuilder<boolean> =>
  keyset(['ranked_at', 'natural_id', 'id'], 'desc', {
    ...seek,
    after: after && [after[0], naturalId(after[1]), after[1]],
  });

const withoutView = (campaigns: readonly FoundCampaign[]): string[] =>
  campaigns.flatMap(({ id, view }) => (view ? [] : [id]));

/** Reads campaigns and their cells. A look-up of many costs as many statements as a look-up of one. */
export class CampaignStore {
  private readonly tables: Tables;

  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
  ) {
    this.tables = campaignTables(db);
  }

  byId(ids: readonly string[]): Promise<RankedCampaign[]> {
    return this.listings(isAnyOf('campaigns.id', ids));
  }

  page(filter: CampaignFilter, { after, ...seek }: Seek<string>): Promise<RankedCampaign[]> {
    const page = keyset(['campaigns.id'], 'asc', { ...seek, after: after === null ? null : [after] });
    return this.listings(sql`${matching(filter)} and ${page}`);
  }

  /** A key is a campaign's `rankedAt` and its id. */
  newest(filter: CampaignFilter, seek: Seek<[string, string]>): Promise<RankedCampaign[]> {
    return this.listings(sql`${matching(filter)} and ${byRecency(seek)}`);
  }

  count(filter: CampaignFilter): Promise<number> {
    return countRows(this.db, sql`read_models.campaigns where ${matching(filter)}`);
  }

  places(): Promise<Place[]> {
    return this.tables
      .selectFrom('campaigns')
      .select(['framework', 'transport'])
      .distinct()
      .orderBy('framework')
      .orderBy('transport')
      .execute();
  }

  /** The finished campaigns of its cell that came before it and count, in any release. The latest is first. */
  async earlier(campaign: CampaignListing, limit: number): Promise<RankedCampaign[]> {
    const rankedAt = (await this.byId([campaign.id]))[0]?.rankedAt ?? '';
    const page = byRecency({ after: [rankedAt, campaign.id], reverse: false, limit });
    return this.listings(sql`${inCellOf(campaign)} and finished and not withdrawn and ${page}`);
  }

  /** Of the campaigns of its release and cell. */
  async resultsBeside(campaign: CampaignListing): Promise<CampaignResults[]> {
    if (campaign.releaseId === null) return [];
    const rows = await this.tables
      .selectFrom('campaigns')
      .select(['head', 'results'])
      .where('release', '=', campaign.releaseId)
      .where(inCellOf(campaign))
      .execute();
    return rows.map(resultsOfRow);
  }

  /** Null if it had no evidence then. */
  async asOf({ id, profile }: CampaignListing, time: string): Promise<FoundCampaign | null> {
    const view = await readView({ db: this.db, tables: this.tables }, id, profile, time);
    return view.evidence.eventCount > 0 ? { ...campaignOf(view), view } : null;
  }

  async outcomes(campaigns: readonly FoundCampaign[]): Promise<Campaign[]> {
    const stored = await this.column('outcome', campaigns);
    const failures = await this.ledger.projectionFailures(campaigns.map(({ id }) => campaignStream(id)));
    const failed = groupBy(failureCaveats(failures), ({ campaignId }) => campaignId);
    return campaigns.map(({ id, profile, view }) => {
      const outcome = view ? campaignOf(view) : stored(id);
      return { ...outcome, profile, caveats: [...(failed.get(id) ?? []), ...outcome.caveats] };
    });
  }

  async details(campaigns: readonly FoundCampaign[]): Promise<CampaignDetails[]> {
    const stored = await this.column('details', campaigns);
    return campaigns.map(({ id, view }) => (view ? campaignDetails(view) : stored(id)));
  }

  async cells(campaigns: readonly FoundCampaign[]): Promise<CellAnswer[][]> {
    const rows = await this.tables
      .selectFrom('cells')
      .select(['campaign_id', 'answer'])
      .where(isAnyOf('campaign_id', withoutView(campaigns)))
      .orderBy('place')
      .execute();
    const stored = groupBy(rows, (row) => row.campaign_id);
    return campaigns.map(({ id, view }) =>
      view ? cellAnswers(view) : (stored.get(id) ?? []).map(({ answer }) => JSON.parse(answer) as CellAnswer),
    );
  }

  /** A campaign that was once found always has a row. */
  private async column<Column extends keyof StoredColumns>(
    column: Column,
    campaigns: readonly FoundCampaign[],
  ): Promise<(id: string) => StoredColumns[Column]> {
    const rows = await this.tables
      .selectFrom('campaigns')
      .select(['id', sql.ref<string>(column).as('text')])
      .where(isAnyOf('id', withoutView(campaigns)))
      .execute();
    const texts = new Map(rows.map((row) => [row.id, row.text]));
    return (id) => JSON.parse(texts.get(id) ?? '') as StoredColumns[Column];
  }

  private async listings(condition: RawBuilder<unknown>): Promise<RankedCampaign[]> {
    const { rows } = await sql<{ json: string; profile: string; ranked_at: string }>`
      select listing as json, ranked_at, (select profile from read_models.release_streams where id = release)
      from read_models.campaigns where ${condition}`.execute(this.db);
    return withProfiles<CampaignListing>(rows).map((listing, i) => ({
      ...listing,
      rankedAt: rows[i]?.ranked_at ?? '',
    }));
  }
}
