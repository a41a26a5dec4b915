import { sum } from 'es-toolkit';
import { ProbativeError } from '#lib/domain/events';
import { feedPositions, Ledger, unrecordedCount, type Database } from '#lib/write/ledger';
import type { Broker, PartitionRange } from '../client/broker.js';

export function moveRefused(reason: string): ProbativeError {
  return new ProbativeError('CONFLICT', `Cannot move the ledger: ${reason}.`);
}

export function foreignTopic(topic: string): ProbativeError {
  return moveRefused(`the topic "${topic}" holds other records. Set KAFKA_TOPIC to a new name`);
}

export async function rangesIfAny(broker: Broker, topic: string): Promise<PartitionRange[]> {
  return (await broker.hasTopic(topic)) ? (await broker.describeTopic(topic)).partitions : [];
}

/** A source that another topic feeds may be moved too, which replaces a topic that lost events. */
async function assertNothingPending(broker: Broker, source: Database, topic: string): Promise<void> {
  const pending = await unrecordedCount(source, await rangesIfAny(broker, topic));
  if (pending === 0) return;
  throw moveRefused(
    `the source has not recorded ${pending} records of its topic "${topic}". Let its projectors catch up, or delete that topic`,
  );
}

async function assertStartOf(source: Database, target: Database): Promise<void> {
  const [ledger, positions] = [new Ledger(source), await feedPositions(target)];
  const sizes = await ledger.cursor();
  const other = moveRefused('the target database holds another ledger. Set DATABASE_URL to an empty one');
  if (positions.length > 0 && positions.length !== sizes.length) throw other;
  for (const { shard, size, nextOffset } of positions) {
    // The source itself, or a copy of it, has events that never passed through the topic.
    if (nextOffset < size) throw other;
    // After a finished move the target may have grown past its source.
    const shared = Math.min(size, sizes[shard] ?? 0);
    const root = await new Ledger(target).recomputeRoot(shard, shared);
    if (!root.equals(await ledger.recomputeRoot(shard, shared))) throw other;
  }
}

/** Topic and target must be empty, unless an earlier run of this same move wrote to them. Changes nothing. */
export async function assertMovable(source: Database, target: Database, broker: Broker, topic: string): Promise<void> {
  const [first] = await feedPositions(source);
  if (!first?.size) throw moveRefused('the source holds no ledger');
  if (first.topic === topic) {
    if (first.nextOffset > 0) throw moveRefused(`the topic "${topic}" already feeds it. Set KAFKA_TOPIC to a new name`);
    return assertStartOf(source, target);
  }
  if (sum(await new Ledger(target).cursor()) > 0) {
    throw moveRefused('the target database is not empty. Set DATABASE_URL to an empty one');
  }
  if ((await rangesIfAny(broker, topic)).some(({ high }) => high > 0)) throw foreignTopic(topic);
  if (first.topic !== null) await assertNothingPending(broker, source, first.topic);
}
