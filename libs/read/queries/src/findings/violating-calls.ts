import { sql } from 'kysely';
import type { Cursor } from '#lib/domain/events';
import type { SessionOccurrence, ViolatingCall } from '#lib/domain/findings';
import { callStatusOf, type Session } from '#lib/domain/policy';
import { integerArray, type Database } from '#lib/write/ledger';

/** Each shard has its share of a page, so a backlog in one starves no other. */
const EACH_SHARD = 25;

export interface CallRange {
  from: Cursor;
  /** The sessions' read model must hold everything before it. */
  to: Cursor;
  /** Violations that were last received before this are passed over. */
  start: string;
}

export interface CallPage<Call = ViolatingCall> {
  /** In the order of each shard. */
  calls: Call[];
  end: Cursor;
}

type Untriaged = Omit<ViolatingCall, 'occurrences'> & { occurrences: SessionOccurrence[] };

/** One index range for each shard, which holds only violations. */
export async function violatingCalls(db: Database, { from, to, start }: CallRange): Promise<CallPage<Untriaged>> {
  const { rows } = await sql<{ shard: number; position: number; session: string; occurrences: string[] }>`
    select (s.number - 1)::int4 as shard, o.position, c.session, (
      select json_agg(occurrence) from read_models.session_occurrences
      where session_id = o.session_id and position is not null) as occurrences
    from unnest(${integerArray(from)}, ${integerArray(to)}) with ordinality as s (start, stop, number)
    cross join lateral (
      select distinct position, session_id from read_models.session_occurrences
      where shard = s.number - 1 and position >= s.start and position < s.stop and received_at >= ${start}
      order by position, session_id limit ${EACH_SHARD}) o
    cross join lateral (select session from read_models.sessions where id = o.session_id limit 1) c
    order by o.position, s.number`.execute(db);
  const calls = rows.map(({ shard, position, ...row }) => {
    const session = JSON.parse(row.session) as Session;
    const { beganAt, coverage } = callStatusOf(session);
    const occurrences = row.occurrences.map((text) => JSON.parse(text) as SessionOccurrence);
    return { shard, position, sessionId: session.id, beganAt, coverage, occurrences };
  });
  const end = to.map((stop, shard) => {
    const lastOfFull = calls.filter((call) => call.shard === shard)[EACH_SHARD - 1];
    return lastOfFull ? lastOfFull.position + 1 : Math.max(stop, from[shard] ?? 0);
  });
  return { calls, end };
}
