// In a cluster the vault is mirrored on a compacted topic, so that Kafka and the master key can rebuild it.
import { differenceBy } from 'es-toolkit';
import { sql } from 'kysely';
import { bytesArray, destroyLateKeys, textArray, uuidArray, type Database } from '#lib/write/ledger';
import type { KeyRow } from './key-rows.js';

export type PublishedKey = Omit<KeyRow, 'published'>;

export interface KeyTopic {
  name: string;
  /** Refuses unless the database soon has all that the event topic holds now. */
  assertRecorded(db: Database): Promise<void>;
  /** An erased key becomes a tombstone. */
  publish(keys: PublishedKey[]): Promise<void>;
  /** To the topic's present end, each batch with the offset that follows it. */
  read(from: number): AsyncIterable<{ keys: PublishedKey[]; next: number }>;
}

export const KEYS_AT_ONCE = 500;

/** The rows stay locked while they are produced, so a key's tombstone cannot be overtaken by its earlier value. */
export async function publishKeys(db: Database, topic: KeyTopic, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await db.transaction().execute(async (tx) => {
    const { rows } = await sql<KeyRow>`
      update vault.data_keys set published = true where id = any(array(
        select id from vault.data_keys where id = any(${uuidArray(ids)}) and not published order by id for update))
      returning *`.execute(tx);
    if (rows.length > 0) await topic.publish(rows);
  });
}

/** The rows for which a condition holds, a batch at a time. */
export async function* keyRows(db: Database, condition = sql<boolean>`true`): AsyncGenerator<KeyRow[]> {
  for (let after = ''; ;) {
    const { rows } = await sql<KeyRow>`
      select * from vault.data_keys where owner > ${after} and ${condition} order by owner limit ${KEYS_AT_ONCE}`.execute(
      db,
    );
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = last.owner;
  }
}

export const idsOf = (keys: { id: string }[]): string[] => keys.map(({ id }) => id);

export async function publishAllKeys(db: Database, topic: KeyTopic): Promise<void> {
  for await (const rows of keyRows(db, sql`not published`)) await publishKeys(db, topic, idsOf(rows));
}

/** Nothing here revives an erased key, or wraps one under an earlier master again. */
async function storeKeys(tx: Database, keys: PublishedKey[]): Promise<void> {
  const last = [...new Map(keys.map((key) => [key.id, key])).values()];
  const given = sql`
    unnest(
      ${uuidArray(idsOf(last))}, ${textArray(last.map(({ owner }) => owner))},
      ${textArray(last.map(({ master }) => master))}, ${bytesArray(last.map(({ wrapped }) => wrapped))}
    ) as given (id, owner, master, wrapped)`;
  // After a failover that lost a row, a session can have two keys. Both must open their events, and are erased together.
  const isSecond = sql`row_number() over (partition by owner order by id) > 1
    or exists (select from vault.data_keys other where other.owner = given.owner and other.id <> given.id)`;
  // A restored database may hold a key that never reached the topic, and so sealed nothing.
  await sql`
    delete from vault.data_keys k using ${given}
    where k.owner = given.owner and k.id <> given.id and not k.published`.execute(tx);
  await sql`
    insert into vault.master_keys select distinct master from ${given} where master is not null
    on conflict do nothing`.execute(tx);
  await sql`
    insert into vault.data_keys as k
    select id, owner || case when ${isSecond} then ' ' || id else '' end, master, wrapped, true from ${given} order by id
    on conflict (id) do update set master = excluded.master, wrapped = excluded.wrapped, published = excluded.published
    where k.master is not null and (excluded.master is null or excluded.master > k.master)`.execute(tx);
  await destroyLateKeys(tx, idsOf(last));
}

/** Brings the vault up to the topic, from where it last left off. */
export async function fetchKeys(db: Database, topic: KeyTopic): Promise<void> {
  const { rows } = await sql<{ next: number }>`
    select next_offset as next from vault.topic_offsets where topic = ${topic.name}`.execute(db);
  for await (const { keys, next } of topic.read(rows[0]?.next ?? 0)) {
    await db.transaction().execute(async (tx) => {
      await sql`
        insert into vault.topic_offsets as stored values (${topic.name}, ${next})
        on conflict (topic) do update set next_offset = greatest(stored.next_offset, excluded.next_offset)`.execute(tx);
      await storeKeys(tx, keys);
    });
  }
}

/** Puts a vault on a new topic. */
export async function republishKeys(db: Database, topic: KeyTopic): Promise<void> {
  for await (const rows of keyRows(db)) await topic.publish(rows);
}

/** What the target has already it may have erased or rotated since, so that is left alone. */
export async function copyKeys(source: Database, target: Database, topic: KeyTopic): Promise<void> {
  await fetchKeys(target, topic);
  for await (const rows of keyRows(source)) {
    const { rows: held } = await sql<{ id: string }>`
      select id from vault.data_keys where id = any(${uuidArray(idsOf(rows))})`.execute(target);
    const lacking = differenceBy(rows, held, ({ id }) => id);
    if (lacking.length > 0) await topic.publish(lacking);
  }
  await fetchKeys(target, topic);
}
