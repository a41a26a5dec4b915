import { sql, type RawBuilder } from 'kysely';
import { ERASURE, isSessionStream, sessionStream, type Draft } from '#lib/domain/events';
import { textArray, uuidArray } from '../database/binary-array.js';
import type { Database } from '../database/database.js';

/** Anyone who can write to the topic can write an identity, and one that is no UUID must not stall its shard. */
const KEY_ID = sql`case when identity ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then identity::uuid end`;

/**
 * These keys, and any others of their sessions. A failover can leave a second, whose owner is followed by its id.
 * A rejection's second key seals another event, which needs an erasure of its own.
 */
export const keysErasedWith = (ids: RawBuilder<unknown>): RawBuilder<{ id: string }> => sql`
  select same.id from (
    select id, replace(owner, ' ' || id, '') as name from vault.data_keys where id = any(array(${ids}))
  ) own cross join lateral (
    select id from vault.data_keys
    where owner >= name and owner < name || '!' and owner in (name, name || ' ' || id)
      and (id = own.id or name ^@ ${sessionStream('')})
    offset 0
  ) same`;

const destruction = (ids: RawBuilder<unknown>): RawBuilder<unknown> => sql`
  update vault.data_keys set master = null, wrapped = null, published = false
  where wrapped is not null and id = any(array(${keysErasedWith(ids)}))`;

/** Each erasure's own key, and any other that its session's events were sealed with. */
export async function destroyKeys(tx: Database, erasures: Draft[]): Promise<void> {
  await destruction(sql`
    select ${KEY_ID} from unnest(${textArray(erasures.map(({ identity }) => identity))}) as identity
    union select key_id from ledger_events
    where stream = any(${textArray(erasures.map(({ stream }) => stream).filter(isSessionStream))})`).execute(tx);
}

/** For keys that arrive after their session's erasure. */
export async function destroyLateKeys(tx: Database, ids: string[]): Promise<void> {
  const related = keysErasedWith(sql`select unnest(${uuidArray(ids)})`);
  await destruction(sql`select id from vault.data_keys where wrapped is null and id = any(array(${related}))`).execute(
    tx,
  );
}

/** For a vault that was restored from an older backup than its ledger. A key that it never had is marked as erased too. */
export async function destroyErasedKeys(db: Database): Promise<void> {
  const erasures = sql`select ${KEY_ID} as id, stream from ledger_events where type = ${sql.lit(ERASURE)}`;
  await destruction(sql`select id from (${erasures}) erased`).execute(db);
  await sql`
    insert into vault.data_keys (id, owner) select id, stream from (${erasures}) erased
    where stream ^@ ${sessionStream('')} and id is not null and not exists (select from vault.data_keys where id = erased.id)
    on conflict do nothing`.execute(db);
}
