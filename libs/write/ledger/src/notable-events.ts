import { sql } from 'kysely';
import { ERASURE, REJECTION, type LedgerEvent } from '#lib/domain/events';
import type { Database } from './database/database.js';
import { countRows, keyset, type Seek } from './database/keyset.js';
import { selectEvents } from './event-rows.js';

/** Each has an index of its own. */
const CONDITIONS = {
  rejections: sql`type = ${sql.lit(REJECTION)}`,
  conflicts: sql`conflicts_with is not null`,
  erasures: sql`type = ${sql.lit(ERASURE)}`,
};

export type NotableKind = keyof typeof CONDITIONS;
export type ReceiptKey = [receivedAt: string, shard: number, position: number];

/** The events of a kind in all shards, the last received first. */
export function notableEvents(db: Database, kind: NotableKind, seek: Seek<ReceiptKey>): Promise<LedgerEvent[]> {
  const page = keyset(['e.received_at', 'e.shard', 'e.position'], 'desc', seek);
  return selectEvents(db, sql`ledger_events e where ${CONDITIONS[kind]} and ${page}`);
}

export const countNotable = (db: Database, kind: NotableKind): Promise<number> =>
  countRows(db, sql`ledger_events where ${CONDITIONS[kind]}`);
