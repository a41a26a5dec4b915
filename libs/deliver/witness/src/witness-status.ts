import { sql } from 'kysely';
import { WITNESSES_STREAM } from '#lib/domain/events';
import { integerArray, type Database } from '#lib/write/ledger';

export interface WitnessStatus {
  name: string;
  verifierKey: string;
  lastCosignedAt: string | null;
  eventsBehind: number;
  /** When the oldest of those events was received. */
  behindSince: string | null;
  /** Why this process's last request failed. Null if it did not. */
  error: string | null;
}

export interface Backlog {
  shard: number;
  events: number;
  since: string | null;
}

/** Each shard's events beyond these sizes. Records of cosignatures do not count, or each round would call for another. */
export async function backlogBeyond(db: Database, sizes: number[]): Promise<Backlog[]> {
  const { rows } = await sql<Omit<Backlog, 'since'> & { since: Date | null }>`
    select s.shard, greatest(s.size - seen.size, 0) - (
      select count(*) from (
        select shard, position from ledger_events where stream = ${WITNESSES_STREAM}
        order by stream_position desc limit greatest(s.size - seen.size, 0)) own
      where own.shard = s.shard and own.position >= seen.size) as events, (
      select received_at from ledger_events
      where shard = s.shard and position >= seen.size and stream <> ${WITNESSES_STREAM} order by position limit 1) as since
    from unnest(${integerArray(sizes)}) with ordinality as seen (size, place)
    join ledger_shards s on s.shard = seen.place - 1 order by s.shard`.execute(db);
  return rows.map(({ since, ...rest }) => ({ ...rest, since: since && new Date(since).toISOString() }));
}
