import { sql, type RawBuilder } from 'kysely';
import { cosignedIn, WITNESSES_STREAM, type CosignedCheckpoint } from '#lib/domain/events';
import { integerArray, type Database } from '#lib/write/ledger';
import { insertRows } from './insert-rows.js';
import type { Projection } from './projection.js';

/** What each witness has cosigned. `place` is that of its event in the stream. */
export const cosignaturesProjection: Projection = {
  name: 'cosignatures',
  version: 1,
  streams: [WITNESSES_STREAM],

  async create(tx) {
    await sql`create table cosigners (witness text collate "C", origin text collate "C", primary key (witness, origin))`.execute(
      tx,
    );
    await sql`create table cosignatures (
      witness text collate "C", origin text collate "C", shard integer, size bigint, place bigint,
      root bytea not null, at text not null, line text not null, primary key (witness, origin, shard, size, place))`.execute(
      tx,
    );
  },

  async apply(tx, events) {
    const rows = events.flatMap((event) =>
      cosignedIn(event).map((each) => ({
        ...each,
        place: event.streamPosition,
        root: `\\x${each.root.toString('hex')}`,
      })),
    );
    for (const table of ['cosigners', 'cosignatures']) await insertRows(tx, table, rows, sql`on conflict do nothing`);
  },
};

/** For each shard and size that is wanted, and each witness and origin, the first row in an order. */
async function nearest(
  db: Database,
  wanted: { shard: number; size: number }[],
  condition: RawBuilder<unknown>,
  order: RawBuilder<unknown>,
): Promise<CosignedCheckpoint[]> {
  const { rows } = await sql<CosignedCheckpoint>`
    select distinct c.witness, c.origin, c.shard, c.size, c.root, c.at, c.line
    from unnest(${integerArray(wanted.map(({ shard }) => shard))}, ${integerArray(wanted.map(({ size }) => size))}) as w (shard, size)
    cross join read_models.cosigners s cross join lateral (
      select * from read_models.cosignatures
      where witness = s.witness and origin = s.origin and shard = w.shard and ${condition} order by ${order} limit 1) c
    order by c.shard, c.size, c.witness, c.origin, c.at`.execute(db);
  return rows;
}

const LATEST = sql`size desc, place desc`;

export function latestCosigned(
  db: Database,
  { origin, shards, witness }: { origin: string; shards: number; witness: string },
): Promise<CosignedCheckpoint[]> {
  const wanted = Array.from({ length: shards }, (_, shard) => ({ shard, size: 0 }));
  return nearest(db, wanted, sql`witness = ${witness} and origin = ${origin}`, LATEST);
}

/** The cosignatures in the first `places` events of their stream, so that a bundle is the same at each download. */
export class CosignaturesAsOf {
  constructor(
    private readonly db: Database,
    private readonly places: number,
  ) {}

  /** Each witness's first of a tree of at least that size. */
  firstFrom(trees: { shard: number; size: number }[]): Promise<CosignedCheckpoint[]> {
    return this.nearest(trees, sql`size >= w.size`, sql`size, place`);
  }

  /** Each witness's last of a tree of at most that size. */
  lastUpTo(trees: { shard: number; size: number }[]): Promise<CosignedCheckpoint[]> {
    return this.nearest(trees, sql`size <= w.size`, LATEST);
  }

  private async nearest(
    trees: { shard: number; size: number }[],
    condition: RawBuilder<unknown>,
    order: RawBuilder<unknown>,
  ): Promise<CosignedCheckpoint[]> {
    return this.places === 0 ? [] : nearest(this.db, trees, sql`place < ${this.places} and ${condition}`, order);
  }
}
