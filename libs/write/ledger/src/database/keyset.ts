import { sql, type RawBuilder } from 'kysely';
import type { Database } from './database.js';

/** Where a page of a list begins, and which way it reads. */
export interface Seek<Key> {
  /** The key of the last item that was read. */
  after: Key | null;
  reverse: boolean;
  limit: number;
}

/** The end of a query whose rows are in the order of these columns: its last condition, its order and its limit. */
export function keyset(
  columns: string[],
  direction: 'asc' | 'desc',
  { after, reverse, limit }: Seek<readonly unknown[]>,
): RawBuilder<boolean> {
  const isFalling = (direction === 'desc') !== reverse;
  const refs = columns.map((column) => sql.ref(column));
  const beyond = after ? sql`(${sql.join(refs)}) ${sql.raw(isFalling ? '<' : '>')} (${sql.join(after)})` : sql`true`;
  return sql`${beyond} order by ${sql.join(refs.map((ref) => (isFalling ? sql`${ref} desc` : ref)))} limit ${limit}`;
}

/** The same page of items that are in memory, and in order. `compare` is above 0 for an item that follows a key. */
export function seekIn<Item, Key>(
  items: readonly Item[],
  compare: (item: Item, key: Key) => number,
  { after, reverse, limit }: Seek<Key>,
): Item[] {
  const beyond = items.filter((item) => after === null || compare(item, after) * (reverse ? -1 : 1) > 0);
  return (reverse ? beyond.reverse() : beyond).slice(0, limit);
}

/** `source` is what follows `from`. */
export async function countRows(db: Database, source: RawBuilder<unknown>): Promise<number> {
  const { rows } = await sql<{ count: number }>`select count(*) from ${source}`.execute(db);
  return rows[0]?.count ?? 0;
}
