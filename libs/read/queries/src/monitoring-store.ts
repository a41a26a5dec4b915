import { sql } from 'kysely';
import { callRatesAnswer, type CallRatesAnswer, type RatePeriod, type RatesKey } from '#lib/domain/answers';
import type { Counts, Review, ReviewStatus } from '#lib/domain/policy';
import type { Database } from '#lib/write/ledger';
import { allEqual, canMatch } from './filters.js';
import { boundsOf, type Period } from './session-filter.js';

export interface RatesRequest extends Period {
  period?: RatePeriod | null;
  byActor?: boolean | null;
  actor?: string | null;
}

export interface ReviewFilter {
  status?: ReviewStatus | null;
  sessionId?: string | null;
}

const PERIODS = {
  DAY: sql`day`,
  WEEK: sql`to_char(date_trunc('week', day::timestamp), 'YYYY-MM-DD')`,
  MONTH: sql`left(day, 7)`,
};

/** The rates of calls, and people's reviews of them. */
export class MonitoringStore {
  constructor(private readonly db: Database) {}

  /** Reads only the period's days, so its cost does not depend on the size of the ledger. */
  async rates(request: RatesRequest, after: RatesKey | null, limit: number): Promise<CallRatesAnswer[]> {
    const { from, to } = boundsOf(request, 'days');
    const { period, actor } = request;
    if (!canMatch(actor)) return [];
    const { rows } = await sql<{ period: string; actor: string; counts: Counts }>`
      select period, actor, json_object_agg(measure, count) as counts from (
        select ${period ? PERIODS[period] : sql`''::text`} collate "C", actor, measure, sum(count) from read_models.call_days
        where by_actor = ${request.byActor === true || actor != null} and ${allEqual({ actor })}
          and day between ${from.slice(0, 10)} and ${to.slice(0, 10)}
        group by 1, 2, 3
      ) as sums (period, actor, measure, count)
      where count <> 0 and ${after ? sql`(period, actor) > (${sql.join(after)})` : sql`true`}
      group by 1, 2 order by 1, 2 limit ${limit}`.execute(this.db);
    return rows.map((row) => callRatesAnswer([row.period, row.actor], row.counts));
  }

  /** Oldest first. `after` is a time and an id. */
  async reviews({ status, sessionId }: ReviewFilter, after: [string, string] | null, limit: number): Promise<Review[]> {
    const { rows } = await sql<{ review: string }>`
      select review from read_models.session_reviews
      where ${allEqual({ status, session_id: sessionId })}
        and ${after ? sql`(at, id) > (${after[0]}, ${after[1]}::uuid)` : sql`true`}
      order by at, id limit ${limit}`.execute(this.db);
    return rows.map(({ review }) => JSON.parse(review) as Review);
  }
}
