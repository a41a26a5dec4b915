import { sql } from 'kysely';
import { identityKey, type Draft, type LedgerEvent } from '#lib/domain/events';
import { textArray, uuidArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import { eventColumns, eventsOfRows, type StoredRow } from './event-rows.js';

// A chain is a stream's events of one type, each of which names the one it follows.

export type ChainLink = Pick<Draft, 'stream' | 'type' | 'identity'>;

export interface ChainPlace {
  own: LedgerEvent | null;
  last: LedgerEvent | null;
}

export const LAST_OF_CHAIN = sql`
  select * from ledger_events where stream = wanted.stream and type = wanted.type and conflicts_with is null
  order by stream_position desc limit 1`;

/** One statement, so that the two events of each place are seen at one moment. */
export async function chainPlaces(db: Database, links: ChainLink[]): Promise<ChainPlace[]> {
  const { rows } = await sql<StoredRow & { number: number; role: keyof ChainPlace }>`
    select wanted.number, e.role, ${eventColumns}
    from unnest(
      ${textArray(links.map(({ stream }) => stream))}, ${textArray(links.map(({ type }) => type))}, ${uuidArray(links.map(identityKey))}
    ) with ordinality as wanted (stream, type, key, number)
    cross join lateral (
      (select 'own' as role, * from ledger_events where key = wanted.key limit 1)
      union all select 'last', * from (${LAST_OF_CHAIN}) last
    ) e
  `.execute(db);
  const places = links.map((): ChainPlace => ({ own: null, last: null }));
  const events = eventsOfRows(rows);
  rows.forEach(({ number, role }, i) => Object.assign(places[number - 1] ?? {}, { [role]: events[i] }));
  return places;
}
