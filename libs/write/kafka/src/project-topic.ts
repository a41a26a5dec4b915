import { chunksOf, envelopeOfRecord } from '#lib/domain/events';
import { advanceOffset, feedPositions, record, StaleOffset, type Recording } from '#lib/write/ledger';
import type { Vault } from '#lib/write/privacy';
import type { Batch, Broker, Consumption } from './client/broker.js';

const TRANSACTION_BYTES = 4 * 1024 * 1024;

/** Records one partition's batch, and returns the offset to go on from. Postgres's offset is the only one trusted. */
export async function projectBatch(
  recording: Recording,
  { partition, from, records }: Batch,
  vault?: Vault,
): Promise<number> {
  const position = (await feedPositions(recording.db))[partition];
  if (!position) throw new Error(`The ledger has no shard ${partition}. Partitions must not be added to its topic.`);
  let expected = position.nextOffset;
  if (from > expected) return expected;

  const fresh = records.filter(({ offset }) => offset >= expected);
  for (const chunk of chunksOf(fresh, TRANSACTION_BYTES, ({ value }) => value.length + 1024)) {
    const next = (chunk.at(-1)?.offset ?? expected) + 1;
    const envelopes = chunk.map((item) => envelopeOfRecord(item, recording.shards));
    await vault?.fetchKeysOf(envelopes);
    try {
      await record(recording, envelopes, (tx) => advanceOffset(tx, partition, expected, next));
    } catch (error) {
      if (error instanceof StaleOffset) return expected;
      throw error;
    }
    expected = next;
  }
  return expected;
}

/** Joins the projectors' consumer group, which shares the partitions among its members. */
export function projectTopic(
  broker: Broker,
  recording: Recording,
  topic: string,
  groupId: string,
  vault?: Vault,
): Consumption {
  return broker.consume({ topic, groupId, commit: false, handle: (batch) => projectBatch(recording, batch, vault) });
}
