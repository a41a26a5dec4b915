import { sumBy } from 'es-toolkit';
import { sql } from 'kysely';
import {
  chainKey,
  comesAfterErasure,
  identityKey,
  ProbativeError,
  sameContent,
  type Envelope,
  type Outcome,
} from '#lib/domain/events';
import { uuidArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import { priorState } from './prior-state.js';

// What a database knows of the topic that feeds it.

export interface FeedPosition {
  shard: number;
  size: number;
  topic: string | null;
  nextOffset: number;
}

interface PartitionEnd {
  partition: number;
  high: number;
}

/** Another projector has recorded this shard since its offset was read. */
export class StaleOffset extends Error {}

export function feedPositions(db: Database): Promise<FeedPosition[]> {
  return db
    .selectFrom('ledger_shards')
    .select(['shard', 'size', 'topic', 'next_offset as nextOffset'])
    .orderBy('shard')
    .execute();
}

/** How many records of these partitions the database has yet to record. */
export async function unrecordedCount(db: Database, ends: PartitionEnd[]): Promise<number> {
  const positions = await feedPositions(db);
  return sumBy(ends, ({ partition, high }) => Math.max(0, high - (positions[partition]?.nextOffset ?? 0)));
}

/** Refuses a writer that is not the database's own feed. `writer` is a topic, or null for direct writes. */
export function assertFedBy(stored: string | null, writer: string | null): void {
  if (stored === writer) return;
  const reason =
    stored === null
      ? 'This database holds a ledger that was written without Kafka. Move it with `probative move`, or unset KAFKA_BROKERS.'
      : `This database is fed by the Kafka topic "${stored}" and refuses ${writer === null ? 'direct writes' : `the topic "${writer}"`}, which a refill from that topic would lose. Set KAFKA_BROKERS and KAFKA_TOPIC=${stored}, or pass --url. If this store was the source of \`probative move\`, use the new one.`;
  throw new ProbativeError('MISCONFIGURED', reason);
}

/** Ties an empty database to its topic. It is being refilled until it has recorded what that holds now. */
export async function bindToTopic(db: Database, topic: string, ends: PartitionEnd[] = []): Promise<void> {
  if ((await feedPositions(db)).every((position) => position.topic === topic)) return;
  await db.transaction().execute(async (tx) => {
    await sql`lock table ledger_shards in exclusive mode`.execute(tx);
    const used = (await feedPositions(tx)).find((position) => position.topic !== null || position.size > 0);
    if (used) {
      assertFedBy(used.topic, topic);
      return;
    }
    await tx.updateTable('ledger_shards').set({ topic }).execute();
    for (const { partition, high } of ends)
      await tx.updateTable('ledger_shards').set({ refill_to: high }).where('shard', '=', partition).execute();
  });
}

/** Ends the writes to a ledger that is being moved: it waits for those under way, and later ones are refused. */
export async function handOverToTopic(db: Database, topic: string, filled: PartitionEnd[] = []): Promise<void> {
  await db.transaction().execute(async (tx) => {
    await sql`lock table ledger_shards in exclusive mode`.execute(tx);
    await tx.updateTable('ledger_shards').set({ topic, next_offset: 0, refill_to: 0 }).execute();
    for (const { partition, high } of filled)
      await tx.updateTable('ledger_shards').set({ next_offset: high }).where('shard', '=', partition).execute();
  });
}

/** The first statement of a batch's transaction. It fences a projector that has lost its partition and does not know. */
export async function advanceOffset(tx: Database, shard: number, expected: number, next: number): Promise<void> {
  const { numUpdatedRows } = await tx
    .updateTable('ledger_shards')
    .set({ next_offset: next })
    .where('shard', '=', shard)
    .where('next_offset', '=', expected)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) throw new StaleOffset();
}

/** What became of envelopes that a projector has been through. */
export async function recordedOutcomes(db: Database, envelopes: Envelope[]): Promise<Outcome[]> {
  const { rows } = await sql<{ id: string }>`
    select e.id from unnest(${uuidArray(envelopes.map(({ id }) => id))}) as wanted (id)
    cross join lateral (select id from ledger_events where id = wanted.id and conflicts_with is null limit 1) e
  `.execute(db);
  const accepted = new Set(rows.map(({ id }) => id));
  const others = envelopes.filter(({ id }) => !accepted.has(id));
  if (others.length === 0) return envelopes.map(() => ({ status: 'accepted' }));
  const { stored, chainEnds, erased } = await priorState(db, others);
  return envelopes.map((envelope): Outcome => {
    if (accepted.has(envelope.id)) return { status: 'accepted' };
    if (comesAfterErasure(envelope, erased)) return { status: 'erased' };
    const first = stored.get(identityKey(envelope));
    if (!first && envelope.details.atPosition !== undefined) return { status: 'stale' };
    if (!first && envelope.details.follows !== undefined) {
      const end = envelope.details.keepIfStale && chainEnds.get(chainKey(envelope));
      return end ? { status: 'conflict', conflictsWith: end.id } : { status: 'stale' };
    }
    if (!first) throw new Error(`Event ${envelope.id} passed through the topic and is not in the ledger`);
    return sameContent(first, envelope) ? { status: 'duplicate' } : { status: 'conflict', conflictsWith: first.id };
  });
}
