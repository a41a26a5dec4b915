import { sql, type RawBuilder } from 'kysely';
import { callRatesAnswer, type CallRatesAnswer, type RatePeriod, type RatesKey } from '#lib/domain/answers';
import type { Counts, Review, ReviewStatus } from '#lib/domain/policy';
import { countRows, keyset, type Database, type Seek } from '#lib/write/ledger';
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

function reviewsMatching({ status, sessionId }: ReviewFilter): RawBuilder<unknown> {
  // Nobody can rule on an erased call's review, so it would never leave the queue.
  const isQueue = status === 'PENDING' && sessionId == null;
  const erased = sql`exists (select from read_models.sessions s where s.id = session_id and erased)`;
  return sql`read_models.session_reviews where ${allEqual({ status, session_id: sessionId })} and not ${isQueue ? erased : sql`false`}`;
}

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

  /** Oldest first. A key is a time and an id. */
  async reviews(filter: ReviewFilter, seek: Seek<[string, string]>): Promise<Review[]> {
    const { rows } = await sql<{ review: string }>`
      select review from ${reviewsMatching(filter)} and ${keyset(['at', 'id'], 'asc', seek)}`.execute(this.db);
    return rows.map(({ review }) => JSON.parse(review) as Review);
  }

  countReviews(filter: ReviewFilter): Promise<number> {
    return countRows(this.db, reviewsMatching(filter));
  }
}
