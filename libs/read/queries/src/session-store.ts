import { uniq, uniqBy } from 'es-toolkit';
import { sql, type RawBuilder } from 'kysely';
import {
  backtestAnswer,
  distributionAnswer,
  sessionAnswer,
  type BacktestAnswer,
  type DistributionAnswer,
  type DistributionKey,
  type SessionAnswer,
  type SessionTurnAnswer,
} from '#lib/domain/answers';
import { chunksOf, groupBy, isName, sessionStream, type LedgerEvent } from '#lib/domain/events';
import {
  backtestSession,
  replaySession,
  type Counts,
  type NamedPolicy,
  type Session,
  type SessionReplay,
} from '#lib/domain/policy';
import { readRegistry } from '#lib/read/projections';
import { countRows, integerArray, keyset, textArray, type Database, type Ledger, type Seek } from '#lib/write/ledger';
import { canMatch } from './filters.js';
import { boundsOf, sessionCondition, type Period, type SessionFilter } from './session-filter.js';

export type Dimension = 'day' | 'actor' | 'policy_version';

export interface DistributionFilter extends Period {
  actor?: string | null;
  policyVersion?: string | null;
}

/** Places in one of a session's lists, from 0. `to` is not included. */
export interface SessionRange {
  sessionId: string;
  from: number;
  to: number;
}

export interface ReplayRequest {
  sessionId: string;
  /** The version that every event must have. */
  asked: string | null;
}

const STREAMS_AT_ONCE = 50;

const answerOf = (row: { session: string }): SessionAnswer => sessionAnswer(JSON.parse(row.session) as Session);

/** Answers about sessions, from their rows. Only a replay and a backtest, which decide turns again, read streams. */
export class SessionStore {
  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
  ) {}

  async byId(ids: readonly string[]): Promise<SessionAnswer[]> {
    const { rows } = await sql<{ session: string }>`
      select session from read_models.sessions where id = any(${textArray(ids.filter(isName))})`.execute(this.db);
    return rows.map(answerOf);
  }

  async list(filter: SessionFilter, after: string | null, limit: number, reverse = false): Promise<SessionAnswer[]> {
    return this.page(filter, keyset(['id'], 'asc', { after: after === null ? null : [after], reverse, limit }));
  }

  /** By when they began. A key is that time and the id. */
  newest(filter: SessionFilter, seek: Seek<[string, string]>): Promise<SessionAnswer[]> {
    return this.page(filter, keyset(['began_at', 'id'], 'desc', seek));
  }

  count(filter: SessionFilter): Promise<number> {
    return countRows(this.db, sql`read_models.sessions where ${sessionCondition(filter)}`);
  }

  /** The turns of each range, in order. */
  async turns(ranges: readonly SessionRange[], only?: 'violating'): Promise<SessionTurnAnswer[][]> {
    const { rows } = await sql<{ place: number; answer: string }>`
      select place, answer from unnest(
        ${textArray(ranges.map(({ sessionId }) => sessionId))},
        ${integerArray(ranges.map(({ from }) => from))},
        ${integerArray(ranges.map(({ to }) => to))}
      ) with ordinality as wanted (id, start, stop, place)
      cross join lateral (
        select answer from read_models.session_turns
        where session_id = wanted.id and number > wanted.start and number <= wanted.stop
          and ${only ? sql`violations is not null` : sql`true`}
        order by number offset 0
      ) turn`.execute(this.db);
    const found = groupBy(rows, ({ place }) => place - 1);
    return ranges.map((_, i) => (found.get(i) ?? []).map(({ answer }) => JSON.parse(answer) as SessionTurnAnswer));
  }

  /** The events of each range, in order. */
  async events(ranges: readonly SessionRange[]): Promise<LedgerEvent[][]> {
    const wanted = ranges.map(({ sessionId, from, to }) => ({ stream: sessionStream(sessionId), from, to }));
    const streams = await this.ledger.readStreams(wanted);
    // Ranges of one stream come back as one list, with an event as often as it was asked for.
    return wanted.map(({ stream, from, to }) =>
      uniqBy(streams.get(stream) ?? [], ({ streamPosition }) => streamPosition)
        .filter(({ streamPosition }) => streamPosition >= from && streamPosition < to)
        .sort((a, b) => a.streamPosition - b.streamPosition),
    );
  }

  /** It reads no stored result, since it is how an auditor checks that today's engine agrees with the record. */
  async replays(requests: readonly ReplayRequest[]): Promise<(SessionReplay | null)[]> {
    const registry = await readRegistry(this.db);
    return this.mapStreams(requests, ({ sessionId, asked }, events) =>
      replaySession(sessionId, events, registry, asked),
    );
  }

  async backtest(ids: readonly string[], candidate: NamedPolicy): Promise<BacktestAnswer> {
    const sessions = await this.mapStreams(
      ids.map((sessionId) => ({ sessionId })),
      ({ sessionId }, events) => backtestSession(sessionId, events, candidate.rules),
    );
    return backtestAnswer(candidate, sessions);
  }

  /** Reads only the period's days, so its cost does not depend on the size of the ledger. */
  async distribution(
    filter: DistributionFilter,
    dimensions: Dimension[],
    after: DistributionKey | null,
    limit: number,
  ): Promise<DistributionAnswer[]> {
    const { from, to } = boundsOf(filter, 'days');
    const { actor = null, policyVersion = null } = filter;
    if (!canMatch(actor, policyVersion)) return [];
    const key = (['day', 'actor', 'policy_version'] as const).map((name) =>
      dimensions.includes(name) ? sql.ref(name) : sql`''::text`,
    );
    const { rows } = await sql<{ day: string; actor: string; version: string; counts: Counts }>`
      select day, actor, version, json_object_agg(measure, count) as counts from (
        select ${sql.join(key)}, measure, sum(count) from read_models.policy_days
        where day between ${from.slice(0, 10)} and ${to.slice(0, 10)}
          and (${actor}::text is null or actor = ${actor})
          and (${policyVersion}::text is null or policy_version = ${policyVersion})
        group by 1, 2, 3, 4
      ) as sums (day, actor, version, measure, count)
      where count <> 0 and ${after ? sql`(day, actor, version) > (${sql.join(after)})` : sql`true`}
      group by 1, 2, 3 order by 1, 2, 3 limit ${limit}`.execute(this.db);
    return rows.map(({ day, actor, version, counts }) => distributionAnswer([day, actor, version], counts));
  }

  private async page(filter: SessionFilter, page: RawBuilder<boolean>): Promise<SessionAnswer[]> {
    const { rows } = await sql<{ session: string }>`
      select session from read_models.sessions where ${sessionCondition(filter)} and ${page}`.execute(this.db);
    return rows.map(answerOf);
  }

  /** Gives `use` each session's stream, which is empty for an unknown one. Only a few streams are held at a time. */
  private async mapStreams<Item extends { sessionId: string }, Result>(
    items: readonly Item[],
    use: (item: Item, events: LedgerEvent[]) => Result,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const chunk of chunksOf(items, STREAMS_AT_ONCE)) {
      const ids = uniq(chunk.map(({ sessionId }) => sessionId)).filter(isName);
      const streams = await this.ledger.readStreams(ids.map((id) => ({ stream: sessionStream(id) })));
      results.push(...chunk.map((item) => use(item, streams.get(sessionStream(item.sessionId)) ?? [])));
    }
    return results;
  }
}
