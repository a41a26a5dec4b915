import { sql, type Migration } from 'kysely';

/** A signed head binds only the origin that it was signed under, which is known by the restores before it. */
export const restores: Migration = {
  async up(db) {
    await sql`alter table signed_checkpoints add column restores integer not null default 0`.execute(db);
  },
};
