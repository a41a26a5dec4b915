import { sql, type RawBuilder } from 'kysely';
import type { Database } from '#lib/write/ledger';

/** Inserts any number of rows in one statement. In the clauses that follow, the row that is already there is `stored`. */
export async function insertRows<Returned = never>(
  tx: Database,
  table: string,
  rows: object[],
  clauses: RawBuilder<unknown> = sql``,
): Promise<Returned[]> {
  if (rows.length === 0) return [];
  const result = await sql<Returned>`
    insert into ${sql.id(table)} as stored
    select * from json_populate_recordset(null::${sql.id(table)}, ${JSON.stringify(rows)}) ${clauses}`.execute(tx);
  return result.rows;
}
