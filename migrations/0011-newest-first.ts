import { sql, type Migration } from 'kysely';

const CONDITIONS = {
  rejections: "type = 'probative.rejection'",
  conflicts: 'conflicts_with is not null',
  erasures: "type = 'probative.erasure'",
};

/** For the lists that people read from their newest end. */
export const newestFirst: Migration = {
  async up(db) {
    for (const [name, condition] of Object.entries(CONDITIONS))
      await sql
        .raw(
          `create index ledger_events_newest_${name} on ledger_events (received_at, shard, position) where ${condition}`,
        )
        .execute(db);
  },
};
