import type { Cursor } from '#lib/domain/events';
import { HASH_BYTES, extendTree, type Frontier, type TreeHead } from '#lib/domain/proofs';
import { sql, type RawBuilder } from 'kysely';
import { bytesArray, integerArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import { assertFedBy } from './topic-feed.js';

/** Lower nodes are not stored: each is at most 8 leaf hashes away, and they would double the rows written. */
export const LOWEST_STORED_LEVEL = 4;

export interface ShardTree extends Frontier {
  shard: number;
}

export interface ShardRoot extends TreeHead {
  shard: number;
}

export function treeOfRow({ shard, size, frontier }: { shard: number; size: number; frontier: Buffer }): ShardTree {
  const hashes = Array.from({ length: frontier.length / HASH_BYTES }, (_, i) =>
    frontier.subarray(i * HASH_BYTES, (i + 1) * HASH_BYTES),
  );
  return { shard, size, hashes };
}

export async function shardSizes(db: Database): Promise<Cursor> {
  const rows = await db.selectFrom('ledger_shards').select('size').orderBy('shard').execute();
  return rows.map((row) => row.size);
}

/** Gives a new database its shards, and returns the number that it has. */
export async function ensureShards(db: Database, wanted: number): Promise<number> {
  const existing = (await shardSizes(db)).length;
  if (existing > 0) return existing;
  await db.transaction().execute(async (tx) => {
    await sql`lock table ledger_shards in exclusive mode`.execute(tx);
    await sql`
      insert into ledger_shards (shard)
      select generate_series(0, ${wanted - 1}::integer) where not exists (select from ledger_shards)
    `.execute(tx);
  });
  return (await shardSizes(db)).length;
}

/** Makes this transaction the shards' one writer. Locking in order rules out a deadlock. */
export async function lockShards(tx: Database, shards: number[], topic: string | null): Promise<ShardTree[]> {
  const { rows } = await sql<{ shard: number; size: number; frontier: Buffer; topic: string | null }>`
    select shard, size, frontier, topic from ledger_shards where shard = any(${integerArray(shards)})
    order by shard for update
  `.execute(tx);
  for (const row of rows) assertFedBy(row.topic, topic);
  return rows.map(treeOfRow);
}

/** The parts of a `with` clause that add leaves to the trees. */
export function treeGrowth(growth: { tree: ShardTree; leaves: Buffer[] }[]): RawBuilder<unknown> {
  const grown = growth.map(({ tree, leaves }) => ({ shard: tree.shard, ...extendTree(tree, leaves) }));
  const nodes = grown.flatMap(({ shard, completed }) =>
    completed.filter(({ level }) => level >= LOWEST_STORED_LEVEL).map((node) => ({ shard, ...node })),
  );
  return sql`
    nodes as (
      insert into ledger_nodes (shard, level, index, hash)
      select * from unnest(
        ${integerArray(nodes.map((node) => node.shard))}, ${integerArray(nodes.map((node) => node.level))},
        ${integerArray(nodes.map((node) => node.index))}, ${bytesArray(nodes.map((node) => node.hash))}
      )
    ), shards as (
      update ledger_shards s set size = grown.size, frontier = grown.frontier
      from unnest(
        ${integerArray(grown.map(({ shard }) => shard))}, ${integerArray(grown.map(({ tree }) => tree.size))},
        ${bytesArray(grown.map(({ tree }) => Buffer.concat(tree.hashes)))}
      ) as grown (shard, size, frontier)
      where s.shard = grown.shard
    )
  `;
}
