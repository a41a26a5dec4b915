import { sql, type RawBuilder } from 'kysely';
import {
  addressKey,
  cellKey,
  compareRuns,
  contentOf,
  factOf,
  isCounted,
  orderTurns,
  type CellName,
  type Run,
  type RunAddress,
  type SafetyReason,
  type SafetyVerdict,
  type Termination,
  type Turn,
} from '#lib/domain/campaigns';
import { groupBy } from '#lib/domain/events';
import {
  campaignTables,
  RUN_COLUMNS,
  runDecoder,
  runsWithEvents,
  type RunRow,
  type Tables,
} from '#lib/read/projections';
import { countRows, keyset, seekIn, type Database, type Ledger, type Seek } from '#lib/write/ledger';
import type { FoundCampaign } from './campaign-store.js';
import { allEqual, campaignColumns, type CampaignFilter, type Columns } from '../filters.js';

export interface RunFilter extends CampaignFilter {
  campaign?: string | null;
  scenario?: string | null;
  arm?: string | null;
  runIndex?: number | null;
  excluded?: boolean | null;
  termination?: Termination | null;
  safety?: SafetyVerdict | null;
  safetyReason?: SafetyReason | null;
}

export interface FoundCell extends CellName {
  campaign: FoundCampaign;
}

const runColumns = ({
  campaign,
  scenario,
  arm,
  runIndex,
  excluded,
  termination,
  safety,
  safetyReason,
}: RunFilter): Columns => ({
  campaign_id: campaign,
  scenario,
  arm,
  run_index: runIndex,
  excluded,
  termination,
  safety_verdict: safety,
  safety_reason: safetyReason,
});

const matching = (filter: RunFilter, within: FoundCampaign | null): RawBuilder<unknown> => sql`read_models.runs
  where ${allEqual(runColumns({ ...filter, campaign: within?.id ?? filter.campaign }))}
    and campaign_id in (select id from read_models.campaigns where ${allEqual(campaignColumns(filter))})`;

function matchesRun(run: Run, filter: RunFilter): boolean {
  const own = {
    ...run,
    campaign: run.campaignId,
    runIndex: run.index,
    excluded: !isCounted(run),
    safety: run.safety.verdict,
    safetyReason: run.safety.reason,
  };
  const columns = runColumns(own);
  return Object.entries(runColumns(filter)).every(([column, wanted]) => wanted == null || wanted === columns[column]);
}

/** Reads runs, and the turns behind them. */
export class RunStore {
  private readonly tables: Tables;

  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
  ) {
    this.tables = campaignTables(db);
  }

  async page(filter: RunFilter, within: FoundCampaign | null, seek: Seek<RunAddress>): Promise<Run[]> {
    if (within?.view)
      return seekIn(
        within.view.runs.filter((run) => matchesRun(run, filter)),
        compareRuns,
        seek,
      );
    const after = seek.after && [seek.after.campaignId, seek.after.scenario, seek.after.arm, seek.after.index];
    const { rows } = await sql<RunRow>`
      select ${sql.join(RUN_COLUMNS.map((column) => sql.ref(column)))} from ${matching(filter, within)}
        and ${keyset(['campaign_id', 'scenario', 'arm', 'run_index'], 'asc', { ...seek, after })}`.execute(this.db);
    return rows.map(runDecoder());
  }

  async count(filter: RunFilter, within: FoundCampaign | null): Promise<number> {
    return (
      within?.view?.runs.filter((run) => matchesRun(run, filter)).length ?? countRows(this.db, matching(filter, within))
    );
  }

  /** Every match after a run, in order, read `limit` at a time as it is consumed. */
  async *runs(
    filter: RunFilter,
    within: FoundCampaign | null,
    after: RunAddress | null,
    limit: number,
  ): AsyncGenerator<Run[]> {
    for (;;) {
      const runs = await this.page(filter, within, { after, reverse: false, limit });
      if (runs.length > 0) yield runs;
      if (runs.length < limit) return;
      after = runs.at(-1) ?? null;
    }
  }

  /** Counted and excluded alike. */
  async inCells(cells: readonly FoundCell[]): Promise<Run[][]> {
    const wanted = cells.flatMap(({ campaign, scenario, arm }) =>
      campaign.view ? [] : [{ id: campaign.id, scenario, arm }],
    );
    const rows = await this.tables
      .selectFrom('runs')
      .select(RUN_COLUMNS)
      .where(
        sql<boolean>`(campaign_id, scenario, arm) in (select * from json_to_recordset(${JSON.stringify(wanted)})
          as wanted (id text, scenario text, arm text) limit ${wanted.length})`,
      )
      .orderBy('run_index')
      .execute();
    const stored = groupBy(rows.map(runDecoder()), (run) => cellKey(run) + run.campaignId);
    return cells.map((cell) => cell.campaign.view?.runsIn(cell) ?? stored.get(cellKey(cell) + cell.campaign.id) ?? []);
  }

  withEvents(addresses: readonly RunAddress[]): Promise<(Run | null)[]> {
    return runsWithEvents(this.tables, addresses);
  }

  async turnsOf(runs: readonly Run[]): Promise<Turn[][]> {
    const stored = await this.withEvents(runs.filter(({ eventIds }) => eventIds === null));
    const ids = new Map(stored.flatMap((run) => (run ? [[addressKey(run), run.eventIds]] : [])));
    return this.turnsIn(runs.map((run) => ({ ...run, eventIds: run.eventIds ?? ids.get(addressKey(run)) ?? [] })));
  }

  /** The turns among each list of events, in order. */
  async turnsIn(lists: { campaignId: string; eventIds: string[] }[]): Promise<Turn[][]> {
    const events = await this.ledger.eventsById(lists.flatMap(({ eventIds }) => eventIds));
    const facts = new Map(events.map((event) => [event.id, contentOf(factOf(event))]));
    return lists.map(({ campaignId, eventIds }) =>
      orderTurns(
        campaignId,
        eventIds.flatMap((id) => facts.get(id) ?? []),
      ),
    );
  }
}
