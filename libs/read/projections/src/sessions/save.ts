import { sql } from 'kysely';
import { sessionTurnAnswers } from '#lib/domain/answers';
import { extended, groupBy } from '#lib/domain/events';
import { dateOfOccurrence, extendOccurrences, type SessionOccurrence } from '#lib/domain/findings';
import { callShareOf, callStatusOf, cellsOf, type Counts, type Session, type SessionStep } from '#lib/domain/policy';
import { textArray, type Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import { reviewRow, sessionRow, turnRow, type Row } from './rows.js';

/** A step that either extends the stored session, or folds it again from its first event. */
export interface Change {
  before: Session;
  step: SessionStep;
}

export async function storedSessions(tx: Database, ids: string[]): Promise<Map<string, Session>> {
  if (ids.length === 0) return new Map();
  // The lateral limit keeps this an index probe for each id, however stale the planner's statistics are.
  const { rows } = await sql<{ id: string; session: string }>`
    select wanted.id, s.session from unnest(${textArray(ids)}) as wanted (id)
    cross join lateral (select session from sessions where id = wanted.id limit 1) s`.execute(tx);
  return new Map(rows.map(({ id, session }) => [id, JSON.parse(session) as Session]));
}

/** Adds each row's `count` to that of the stored row with the same key. */
async function addCounts(tx: Database, table: string, key: string, rows: Row[]): Promise<void> {
  if (rows.length === 0) return;
  await sql`
    insert into ${sql.id(table)} as stored (${sql.raw(key)}, count)
    select ${sql.raw(key)}, sum(count) from json_populate_recordset(null::${sql.id(table)}, ${JSON.stringify(rows)})
    group by ${sql.raw(key)} having sum(count) <> 0
    on conflict (${sql.raw(key)}) do update set count = stored.count + excluded.count`.execute(tx);
}

const countRows = (key: Row, counts: Counts, sign: number): Row[] =>
  Object.entries(counts).map(([measure, count]) => extended(key, { measure, count: sign * count }));

function dayRows(session: Session, sign: number): Row[] {
  const { standing, beganAt } = callStatusOf(session);
  const cells = standing === 'COUNTED' ? cellsOf(session.summary, beganAt.slice(0, 10)) : [];
  return cells.flatMap(({ day, actor, policyVersion, counts }) =>
    countRows({ day, actor: actor ?? '', policy_version: policyVersion ?? '' }, counts, sign),
  );
}

function callRows(session: Session, sign: number): Row[] {
  const { day, whole, actors } = callShareOf(session);
  return [
    ...countRows({ by_actor: false, day, actor: '' }, whole, sign),
    ...actors.flatMap(({ actor, counts }) => countRows({ by_actor: true, day, actor: actor ?? '' }, counts, sign)),
  ];
}

/** Takes back what each session added to some counts, and adds what it does now. */
const changesIn = (changes: Change[], rowsOf: (session: Session, sign: number) => Row[]): Row[] =>
  changes.flatMap(({ before, step }) => [
    ...(before.eventCount > 0 ? rowsOf(before, -1) : []),
    ...rowsOf(step.session, 1),
  ]);

/** Removes the rows of these sessions, all but their turns, and returns what the finding rules had seen in them. */
async function takeOut(tx: Database, ids: string[]): Promise<SessionOccurrence[]> {
  if (ids.length === 0) return [];
  const { rows } = await sql<{ occurrence: string }>`
    with removed as (delete from sessions where id = any(${textArray(ids)})),
      reviews as (delete from session_reviews where session_id = any(${textArray(ids)}))
    delete from session_occurrences where session_id = any(${textArray(ids)}) returning occurrence`.execute(tx);
  return rows.map(({ occurrence }) => JSON.parse(occurrence) as SessionOccurrence);
}

export async function saveSessions(tx: Database, changes: Change[]): Promise<void> {
  const steps = changes.map(({ step }) => step);
  const removed = await takeOut(
    tx,
    changes.flatMap(({ before }) => (before.eventCount > 0 ? [before.id] : [])),
  );
  await insertRows(tx, 'sessions', steps.map(sessionRow));
  await insertRows(tx, 'session_turns', steps.flatMap(sessionTurnAnswers).map(turnRow));
  await insertRows(
    tx,
    'session_reviews',
    steps.flatMap(({ session }) => session.reviews.map(reviewRow)),
  );
  await addCounts(tx, 'policy_days', 'day, actor, policy_version, measure', changesIn(changes, dayRows));
  await addCounts(tx, 'call_days', 'by_actor, day, actor, measure', changesIn(changes, callRows));

  const earlier = groupBy(removed, ({ sessionId }) => sessionId);
  const added = steps.flatMap((step) => {
    const isWhole = step.events.length === step.session.eventCount;
    return extendOccurrences(isWhole ? [] : (earlier.get(step.session.id) ?? []), step);
  });
  await insertRows(
    tx,
    'session_occurrences',
    added.map((occurrence) => {
      const { sessionId, fingerprint, receivedAt, violation } = occurrence;
      return {
        session_id: sessionId,
        fingerprint,
        at: dateOfOccurrence(occurrence),
        received_at: receivedAt,
        shard: violation?.first.shard,
        position: violation?.first.position,
        occurrence: JSON.stringify(occurrence),
      };
    }),
  );
  await addCounts(tx, 'session_problems', 'fingerprint', [
    ...removed.map(({ fingerprint }) => ({ fingerprint, count: -1 })),
    ...added.map(({ fingerprint }) => ({ fingerprint, count: 1 })),
  ]);
}
