import { sql } from 'kysely';
import { conflictKey, identityKey, leafHashOf, ProbativeError, type KeyedEvent } from '#lib/domain/events';
import {
  bytesArray,
  contentColumns,
  integerArray,
  selectEvents,
  textArray,
  unwrapKey,
  type Database,
} from '#lib/write/ledger';
import { withNewKeys, type KeyRow } from './key-rows.js';
import { ownerColumns, UNSEALED_OF_OWNER, type Owner } from './unsealed.js';

async function replaceContents(tx: Database, events: KeyedEvent[]): Promise<void> {
  const columns = contentColumns(events);
  const names = Object.keys(columns);
  await sql`select set_config('probative.sealing', 'on', true)`.execute(tx);
  const { numAffectedRows } = await sql`
    update ledger_events e set ${sql.raw(names.map((name) => `${name} = sealed.${name}`).join(', '))}
    from unnest(
      ${integerArray(events.map(({ shard }) => shard))}, ${integerArray(events.map(({ position }) => position))},
      ${bytesArray(events.map(leafHashOf))}, ${sql.join(Object.values(columns))}
    ) as sealed (shard, position, leaf_hash, ${sql.raw(names.join(', '))})
    where e.shard = sealed.shard and e.position = sealed.position and e.leaf_hash = sealed.leaf_hash`.execute(tx);
  if (Number(numAffectedRows) === events.length) return;
  throw new ProbativeError('CONFLICT', 'An event is not what its leaf commits to. Run `probative verify --ledger`.');
}

/**
 * Gives the owners keys and seals their stored events in one transaction, so no writer finds a key and then misses
 * the duplicate of an event that is not yet sealed. Gives the number of events.
 */
export function sealInPlace(
  db: Database,
  owners: Owner[],
  master: string,
  { scrubLater }: { scrubLater: boolean },
): Promise<number> {
  return db.transaction().execute(async (tx) => {
    await sql`
      with ${withNewKeys(owners, master)}
      insert into vault.data_keys (id, owner, master, wrapped) select id, owner, ${master}, wrapped from wanted
      order by owner on conflict (owner) do nothing`.execute(tx);
    const { rows } = await sql<KeyRow>`
      select * from vault.data_keys where owner = any(${textArray(owners.map(({ name }) => name))})
      order by id for update`.execute(tx);
    const rowOf = new Map(rows.map((row) => [row.owner, row]));
    const ownerOf = new Map(owners.map(({ name, stream, eventKey }) => [eventKey ?? stream, name]));
    const events = await selectEvents(
      tx,
      sql`unnest(${ownerColumns(owners)}) as wanted (owner, stream, event_key) cross join lateral (${UNSEALED_OF_OWNER}) e`,
    );
    const sealed = events.map((event) => {
      const row = rowOf.get(ownerOf.get(event.stream) ?? ownerOf.get(identityKey(event)) ?? '');
      const own = row && unwrapKey(row)?.seal(event);
      if (!own) throw new ProbativeError('CONFLICT', `Event ${event.id} was stored unsealed after its key was erased.`);
      return {
        ...own,
        details: { ...own.details, sealedLate: true },
        key: own.conflictsWith === null ? identityKey(own) : conflictKey(own),
      };
    });
    await replaceContents(tx, sealed);
    if (scrubLater) await sql`insert into vault.unscrubbed_sealings default values`.execute(tx);
    return sealed.length;
  });
}
