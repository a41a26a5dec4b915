import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { codeOf } from '#lib/domain/events';
import { READ_ONLY } from './database.js';

// A server, a database or a role can each change what a statement means. So every statement runs in a transaction that
// first sets what it depends on. Unlike start-up parameters or a session's SET, that holds behind a transaction pooler.

export interface TransactionSettings {
  /** Where the tables are. */
  schema: string;
  /** Neither has a limit unless it is given. */
  idleInTransactionMs?: number;
  statementMs?: number;
}

/** Writers wait for a shard's lock and then read what its last holder wrote, which no stricter level allows. */
const BEGIN = 'begin isolation level read committed';

/** Only `off` acknowledges a commit that is not on disk. The other values are the operator's choice about standbys. */
const DURABLE_COMMIT = `select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;

function settingStatements({ schema, idleInTransactionMs = 0, statementMs = 0 }: TransactionSettings): string {
  const settings = {
    search_path: pg.escapeIdentifier(schema),
    statement_timeout: statementMs,
    idle_in_transaction_session_timeout: idleInTransactionMs,
    lock_timeout: 0,
    // The forms in which the driver writes and reads values.
    datestyle: 'iso, ymd',
    timezone: "'UTC'",
    intervalstyle: 'postgres',
    bytea_output: 'hex',
    extra_float_digits: 1,
    standard_conforming_strings: 'on',
    array_nulls: 'on',
    // Any other value drops rows from an index scan at random.
    gin_fuzzy_search_limit: 0,
  };
  return [...Object.entries(settings).map(([name, value]) => `set local ${name} = ${value}`), DURABLE_COMMIT].join(';');
}

function settledClient(client: pg.PoolClient, settings: string): PostgresPoolClient {
  let inTransaction = false;
  let isStandby = false;
  /** What begins the transaction, until its first statement takes it along. */
  let opening: string | null = null;

  /** The client is pipelined, so they share one round trip. After a failure, `commit` rolls back. */
  async function afterOpening(begin: string, text: string, values: unknown[], commit = false): Promise<pg.QueryResult> {
    const { stream } = client.connection;
    stream.cork();
    const sent = [client.query(`${begin};${settings}`), client.query(text, values)] as const;
    const all = commit ? [...sent, client.query('commit')] : sent;
    stream.uncork();
    // The connection goes back to the pool only when all are answered, and the first failure is the cause.
    await Promise.allSettled(all);
    await Promise.all(all);
    return sent[1];
  }

  function query(text: string, values: unknown[]): Promise<Partial<pg.QueryResult>> {
    if (inTransaction) {
      inTransaction = text !== 'commit' && text !== 'rollback';
      const begin = opening;
      opening = null;
      return begin ? afterOpening(begin, text, values) : client.query(text, values);
    }
    if (text !== 'begin' && !text.startsWith('start transaction')) return afterOpening(BEGIN, text, values, true);
    inTransaction = true;
    opening = text === 'begin' ? BEGIN : text;
    return Promise.resolve({ rows: [] });
  }

  /** After a failover, only a new connection can reach the new primary. */
  const watched = (text: string, values: unknown[]): Promise<Partial<pg.QueryResult>> =>
    query(text, values).catch((error: unknown) => {
      isStandby ||= codeOf(error) === READ_ONLY;
      throw error;
    });

  const release = (discard = false): void => client.release(discard || inTransaction || isStandby);
  return { query: watched as unknown as PostgresPoolClient['query'], release };
}

/** The pool must have been made with `pipeline: true`. */
export function settledPool(pool: pg.Pool, settings: TransactionSettings): PostgresPool {
  const statements = settingStatements(settings);
  return { connect: async () => settledClient(await pool.connect(), statements), end: () => pool.end() };
}
