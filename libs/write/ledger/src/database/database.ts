import { codeOf } from '#lib/domain/events';
import { Kysely, PostgresAdapter, PostgresDialect, type Generated, type PostgresPool } from 'kysely';
import pg from 'pg';

export interface EventRow {
  shard: number;
  position: number;
  stream: string;
  stream_position: number;
  id: string;
  key: string;
  conflicts_with: string | null;
  type: string;
  identity: string;
  received_at: Date;
  occurred_at: Date | null;
  submitter: string;
  salt: Buffer;
  leaf_hash: Buffer;
  decision: string | null;
  facts: string | null;
  details: string;
  data: Buffer;
  /** Null unless it is sealed. */
  key_id: string | null;
  /** Empty unless it is sealed. */
  content_hash: Buffer;
}

export interface LedgerTables {
  ledger_shards: {
    shard: number;
    size: Generated<number>;
    frontier: Generated<Buffer>;
    topic: string | null;
    next_offset: Generated<number>;
    /** Where its partition ended when the database was tied to the topic. */
    refill_to: Generated<number>;
  };
  ledger_events: EventRow;
  ledger_nodes: { shard: number; level: number; index: number; hash: Buffer };
  projection_failures: { stream: string; event_id: string; projection: string; message: string };
}

export type Database = Kysely<LedgerTables>;

export interface OpenDatabase {
  db: Database;
  close: () => Promise<void>;
}

/** Positions and counts stay far below 2^53, so `bigint` columns are read as numbers. */
export function createPool(config: pg.PoolConfig): pg.Pool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({ ...config, types });
  // A broken connection fails the statement that uses it. Without listeners it would also end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return pool;
}

/** Kysely's lock on migrations belongs to a session, and could not be released after a failure. `migrate` has its own. */
class AdapterWithoutLock extends PostgresAdapter {
  override acquireMigrationLock = (): Promise<void> => Promise.resolve();
  override releaseMigrationLock = (): Promise<void> => Promise.resolve();
}

export function databaseOn(pool: PostgresPool): Database {
  const dialect = Object.assign(new PostgresDialect({ pool }), { createAdapter: () => new AdapterWithoutLock() });
  return new Kysely({ dialect });
}

/** For a server whose settings nobody else chooses, such as the embedded one. */
export function connect(config: pg.PoolConfig): Database {
  return databaseOn(createPool(config));
}

/** The server is a standby: not yet promoted, or the primary that was. */
export const READ_ONLY = '25006';

/** True when the database could not be reached or gave up, so that the same work may succeed later. */
export function isTransient(error: unknown): boolean {
  if (codeOf(error) === READ_ONLY || /^(08|40|53|57|58|25P03|55P03|E[A-Z_]+$)/.test(codeOf(error) ?? '')) return true;
  return (
    error instanceof Error &&
    /^(Connection terminated|Client has encountered a connection error|timeout exceeded)/.test(error.message)
  );
}
