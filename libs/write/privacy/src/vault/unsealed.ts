import { sql, type RawBuilder } from 'kysely';
import { isSessionStream, REJECTION, sessionStream, type Draft } from '#lib/domain/events';
import { CLEAR_TYPES, outlivesErasure } from '#lib/domain/policy';
import { textArray, uuidArray, type Database } from '#lib/write/ledger';

/** What a data key belongs to: a session, or one rejection outside any. */
export interface Owner {
  name: string;
  stream: string;
  /** A rejection's key in the ledger, as long as it is not sealed. */
  eventKey: string | null;
}

export const needsSealing = ({ type, stream }: Pick<Draft, 'type' | 'stream'>): boolean =>
  type === REJECTION || (isSessionStream(stream) && !outlivesErasure({ type }));

/** The same, of the stored events that are not sealed. It is spelled as its index is. */
export const UNSEALED = sql<boolean>`key_id is null and (type = ${sql.lit(REJECTION)} or (stream ^@ ${sql.lit(sessionStream(''))}
  and type not in (${sql.join(CLEAR_TYPES.map((type) => sql.lit(type)))})))`;

/** A table `wanted` for `UNSEALED_OF_OWNER`. */
export const ownerColumns = (owners: Owner[]): RawBuilder<unknown> => sql`
  ${textArray(owners.map(({ name }) => name))}, ${textArray(owners.map(({ stream }) => stream))},
  ${uuidArray(owners.map(({ eventKey }) => eventKey))}`;

export const UNSEALED_OF_OWNER = sql`
  select * from ledger_events where wanted.event_key is null and stream = wanted.stream and ${UNSEALED}
  union all select * from ledger_events where key = wanted.event_key and key_id is null`;

export async function holdsUnsealed(db: Database): Promise<boolean> {
  return (await sql`select from ledger_events where ${UNSEALED} order by stream limit 1`.execute(db)).rows.length > 0;
}

/** Those of these streams, and of these events' ids, that are not sealed. */
export async function unsealedAmong(db: Database, streams: string[], ids: string[]): Promise<Set<string>> {
  const { rows } = await sql<{ name: string }>`
    select stream as name from ledger_events where stream = any(${textArray(streams)}) and ${UNSEALED}
    union select id::text from ledger_events where id = any(${uuidArray(ids)}) and key_id is null`.execute(db);
  return new Set(rows.map(({ name }) => name));
}

/** Sessions with events of both kinds. Sealed, those might be duplicates of each other, which a refill would drop. */
export async function partlySealed(db: Database): Promise<string[]> {
  const { rows } = await sql<{ stream: string }>`
    select stream from (select distinct stream from ledger_events where ${UNSEALED}) clear
    where stream ^@ ${sessionStream('')} and exists (select from ledger_events where stream = clear.stream and key_id is not null)`.execute(
    db,
  );
  return rows.map(({ stream }) => stream);
}

/** Those of these events, and of these streams, that were sealed only after they had been stored. */
export async function onceInClear(db: Database, streams: string[], ids: string[]): Promise<Set<string>> {
  const isLate = sql`details like '%"sealedLate":true%'`;
  const { rows } = await sql<{ name: string }>`
    select stream as name from ledger_events where stream = any(${textArray(streams)}) and key_id is not null and ${isLate}
    union select id::text from ledger_events where id = any(${uuidArray(ids)}) and ${isLate}`.execute(db);
  return new Set(rows.map(({ name }) => name));
}
