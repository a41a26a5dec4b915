import { messageOf, ProbativeError } from '#lib/domain/events';
import type pg from 'pg';
import { createPool, databaseOn, type OpenDatabase } from './database.js';
import { settledPool, type TransactionSettings } from './settled-pool.js';

export interface PostgresOptions extends Omit<TransactionSettings, 'schema'> {
  url: string;
  connections: number;
}

/** So that connections follow a name or an address that has moved to another server. */
const CONNECTION_LIFE_SECONDS = 300;

/** The schema that holds the ledger, wherever the search path points today. A new one goes where the path says. */
const SURVEY = `
  select current_setting('server_encoding') as encoding, coalesce((
    select nspname from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = relnamespace
    where relname = 'ledger_shards' and relkind = 'r' order by pg_table_is_visible(c.oid) desc, c.oid limit 1
  ), current_schema(), 'public') as schema`;

async function usableSchema(pool: pg.Pool): Promise<string> {
  const [found] = (await pool.query<{ encoding: string; schema: string }>(SURVEY)).rows;
  if (found?.encoding === 'UTF8') return found.schema;
  throw new Error("its encoding is not UTF8; create it with ENCODING 'UTF8'");
}

export async function openPostgres({ url, connections, ...limits }: PostgresOptions): Promise<OpenDatabase> {
  const pool = createPool({
    connectionString: url,
    max: connections,
    application_name: 'probative',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    maxLifetimeSeconds: CONNECTION_LIFE_SECONDS,
    pipeline: true,
  });
  try {
    const db = databaseOn(settledPool(pool, { schema: await usableSchema(pool), ...limits }));
    // Kysely ends a pool only if it has used it.
    return { db, close: () => db.destroy().then(() => (pool.ending ? undefined : pool.end())) };
  } catch (cause) {
    await pool.end();
    throw new ProbativeError('UNAVAILABLE', `Cannot use the database: ${messageOf(cause)}. Check DATABASE_URL.`, {
      cause,
    });
  }
}
