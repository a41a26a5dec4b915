import { sql } from 'kysely';
import { shardOf, type Cursor } from '#lib/domain/events';
import type { Database } from '#lib/write/ledger';

/**
 * How far one copy of a projection's tables has come. It moves in rounds: it takes the ledger's head as its `goal`,
 * applies the events up to there, and refreshes until nothing is left. Only then does `settled` move to the goal.
 */
export interface Copy {
  name: string;
  version: number;
  /** True for the copy that a rebuild is filling, and false for the one that readers see. */
  rebuilding: boolean;
  goal: Cursor;
  applied: Cursor;
  settled: Cursor;
  /** Why its last step failed, if trying again is not likely to help. */
  error: string | null;
}

export interface Progress {
  head: Cursor;
  copies: Copy[];
  /** The ledger lacks part of what its topic held when it began. */
  isRefilling: boolean;
}

/** One statement, so that no copy can seem to be ahead of the ledger. */
export async function readProgress(db: Database): Promise<Progress> {
  const { rows } = await sql<Progress>`
    select (select coalesce(json_agg(size order by shard), '[]') from ledger_shards) as head,
      (select coalesce(json_agg(c), '[]') from projection_cursors c) as copies,
      exists (select from ledger_shards where next_offset < refill_to) as "isRefilling"`.execute(db);
  return rows[0] ?? { head: [], copies: [], isRefilling: false };
}

/** The head, less those events of one stream that end its shard and are not yet projected. */
export async function headWithout(db: Database, { head, copies }: Progress, stream: string): Promise<Cursor> {
  if (head.length === 0) return head;
  const shard = shardOf(stream, head.length);
  const to = head[shard] ?? 0;
  const from = Math.min(
    to,
    ...copies.filter(({ rebuilding }) => !rebuilding).map(({ settled }) => settled[shard] ?? 0),
  );
  if (from === to) return head;
  const { rows } = await sql<{ position: number }>`
    select position from ledger_events where shard = ${shard} and position >= ${from} and position < ${to} and stream <> ${stream}
    order by position desc limit 1`.execute(db);
  return head.with(shard, rows[0] ? rows[0].position + 1 : from);
}

/** Copies of another version belong to other code, and are neither read nor written. */
export function copiesOf(
  { copies }: Progress,
  { name, version }: Pick<Copy, 'name' | 'version'>,
): { live?: Copy; next?: Copy } {
  const own = copies.filter((copy) => copy.name === name && copy.version === version);
  return { live: own.find(({ rebuilding }) => !rebuilding), next: own.find(({ rebuilding }) => rebuilding) };
}

export async function saveCopy(db: Database, { name, rebuilding, goal, applied, settled }: Copy): Promise<void> {
  await sql`
    update projection_cursors set error = null,
      goal = ${JSON.stringify(goal)}, applied = ${JSON.stringify(applied)}, settled = ${JSON.stringify(settled)}
    where name = ${name} and rebuilding = ${rebuilding}`.execute(db);
}

export async function saveError(db: Database, { name, version, rebuilding }: Copy, error: string): Promise<void> {
  await sql`
    update projection_cursors set error = ${error}
    where name = ${name} and version = ${version} and rebuilding = ${rebuilding}`.execute(db);
}
