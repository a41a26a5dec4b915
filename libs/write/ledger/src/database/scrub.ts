import { sql } from 'kysely';
import type { Database } from './database.js';

/**
 * Rids an embedded store's files of what its events held before they were sealed: dead rows, and the write-ahead log.
 * It locks the ledger meanwhile, which only a store with one connection can afford.
 */
export async function scrubFiles(db: Database): Promise<void> {
  await sql`cluster ledger_events using ledger_events_pkey`.execute(db);
  // Segments that wait to be reused still hold their old records, so the log must pass them all.
  const { rows: segments } = await sql`select from pg_ls_waldir()`.execute(db);
  for (let left = segments.length; left > 0; left--)
    await sql`select pg_logical_emit_message(false, '', ''), pg_switch_wal()`.execute(db);
  await db.transaction().execute(async (tx) => {
    await sql`set local wal_recycle = off`.execute(tx);
    await sql`checkpoint`.execute(tx);
  });
}
