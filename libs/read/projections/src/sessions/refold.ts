import { sql } from 'kysely';
import { chunksOf, ERASURE, isErased, sessionStream, type LedgerEvent } from '#lib/domain/events';
import { foldSession, newSession } from '#lib/domain/policy';
import { integerArray, Ledger, textArray, type Database } from '#lib/write/ledger';
import { isolateFailures } from '../projector/failures.js';
import { readRegistry } from './registry.js';
import { saveSessions, storedSessions } from './save.js';

const STEP_EVENTS = 2000;

/** A session, and how many of its events have been applied. The ledger may hold more. */
export interface Refold {
  id: string;
  length: number;
}

export async function queueRefolds(tx: Database, refolds: Refold[]): Promise<void> {
  if (refolds.length === 0) return;
  await sql`
    insert into session_refolds (id, length)
    select * from unnest(${textArray(refolds.map(({ id }) => id))}, ${integerArray(refolds.map(({ length }) => length))})
    on conflict (id) do update set length = excluded.length`.execute(tx);
}

/** Queues the sessions that were replayed before one of these policies was registered. */
export async function queueAwaiting(tx: Database, policies: string[]): Promise<void> {
  await sql`
    insert into session_refolds (id, length)
    select id, event_count from sessions where awaited_policies && ${textArray(policies)}
    on conflict do nothing`.execute(tx);
}

/** An erased session's figures are in the events that end it. It waits for those, which queue it again. */
const canFold = (events: LedgerEvent[] = []): boolean =>
  !events.some(isErased) || events.some(({ type }) => type === ERASURE);

async function refold(tx: Database, refolds: Refold[]): Promise<void> {
  const registry = await readRegistry(tx);
  const ranges = refolds.map(({ id, length }) => ({ stream: sessionStream(id), to: length }));
  const streams = await new Ledger(tx).readStreams(ranges);
  const ids = refolds.map(({ id }) => id).filter((id) => canFold(streams.get(sessionStream(id))));
  const stored = await storedSessions(tx, ids);
  await sql`delete from session_turns where session_id = any(${textArray(ids)})`.execute(tx);
  const changes = ids.map((id) => ({
    before: stored.get(id) ?? newSession(id),
    step: foldSession(id, streams.get(sessionStream(id)) ?? [], registry),
  }));
  await saveSessions(tx, changes);
}

/** Folds some of the queued sessions again. True while more are queued. */
export async function refoldSome(tx: Database): Promise<boolean> {
  const { rows } = await sql<Refold>`select * from session_refolds order by id limit ${STEP_EVENTS + 1}`.execute(tx);
  const [units] = chunksOf(rows, STEP_EVENTS, ({ length }) => length);
  if (!units) return false;
  await isolateFailures(tx, {
    projection: 'sessions',
    units,
    work: (some) => refold(tx, some),
    culpritOf: ({ id }) => ({ stream: sessionStream(id) }),
  });
  await sql`delete from session_refolds where id = any(${textArray(units.map(({ id }) => id))})`.execute(tx);
  return units.length < rows.length;
}
