import { sql, type Migration } from 'kysely';

/** What a refill and a sealing have left to do must outlast the process that began them. */
export const unfinishedWork: Migration = {
  async up(db) {
    await sql`alter table ledger_shards add column refill_to bigint not null default 0`.execute(db);
    await sql`create table vault.unscrubbed_sealings (id uuid primary key default gen_random_uuid())`.execute(db);
  },
};
