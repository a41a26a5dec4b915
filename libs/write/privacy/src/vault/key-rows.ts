import { sql, type RawBuilder } from 'kysely';
import { bytesArray, DataKey, uuidArray, wrapKey, type Database, type WrappedKey } from '#lib/write/ledger';
import { ownerColumns, UNSEALED_OF_OWNER, type Owner } from './unsealed.js';

export interface KeyRow extends WrappedKey {
  owner: string;
  /** Whether the key topic has it as it is here. */
  published: boolean;
  /** The key itself, if this statement made it. */
  made?: DataKey;
}

export async function currentMaster(db: Database): Promise<string | null> {
  const { rows } = await sql<{ id: string | null }>`select max(id) as id from vault.master_keys`.execute(db);
  return rows[0]?.id ?? null;
}

/** The owners as a table `wanted`, each with a new key in case it has none. */
export function withNewKeys(
  owners: Owner[],
  master: string,
  keys = owners.map(() => new DataKey()),
): RawBuilder<unknown> {
  return sql`
    wanted (owner, stream, event_key, id, wrapped) as (select * from unnest(
      ${ownerColumns(owners)}, ${uuidArray(keys.map(({ id }) => id))}, ${bytesArray(keys.map((key) => wrapKey(key, master)))}))`;
}

/**
 * One statement. An owner is missing from the result if another process gave it a key meanwhile, if `master` is no
 * longer the current one, or if it has events that are not sealed, in which case it is among `unsealed`.
 */
export async function findOrMakeKeys(
  db: Database,
  owners: Owner[],
  master: string,
): Promise<{ keys: KeyRow[]; unsealed: Set<string> }> {
  const spare = owners.map(() => new DataKey());
  const spareOf = new Map(spare.map((key) => [key.id, key]));
  const { rows } = await sql<KeyRow | { id: null; owner: string }>`
    with ${withNewKeys(owners, master, spare)},
    found as (select k.* from wanted cross join lateral (select * from vault.data_keys where owner = wanted.owner limit 1) k),
    lacking as (
      select wanted.*, e.id is not null as unsealed from wanted left join lateral (${UNSEALED_OF_OWNER} limit 1) e on true
      where owner not in (select owner from found)),
    made as (
      insert into vault.data_keys (id, owner, master, wrapped)
      select id, owner, ${master}, wrapped from lacking
      where not unsealed and ${master} = (select max(id) from vault.master_keys)
      order by owner on conflict (owner) do nothing returning *)
    select * from found union all select * from made
    union all select null, owner, null, null, null from lacking where unsealed`.execute(db);
  return {
    keys: rows.filter((row) => row.id !== null).map((row) => Object.assign(row, { made: spareOf.get(row.id) })),
    unsealed: new Set(rows.filter(({ id }) => id === null).map(({ owner }) => owner)),
  };
}
