import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { envelopeOfRecord } from '#lib/domain/events';
import { unrecordedCount, type Ledger, type Recording } from '#lib/write/ledger';
import type { Batch, Broker } from '../client/broker.js';
import { projectBatch } from '../project-topic.js';
import { foreignTopic } from './preconditions.js';

const POLL_MS = 100;

/** Records what the topic holds of the source's shards. A partition that begins with another event is refused. */
export async function catchUp(broker: Broker, topic: string, recording: Recording, source: Ledger): Promise<void> {
  const firstIds = new Map<number, string | undefined>();
  for (const [shard, size] of (await source.cursor()).entries()) {
    for await (const [event] of source.scan(shard, Math.min(size, 1), 0, 'stored')) firstIds.set(shard, event?.id);
  }
  const ends = (await broker.ranges(topic)).filter(({ partition }) => firstIds.has(partition));
  const behind = async (): Promise<boolean> => (await unrecordedCount(recording.db, ends)) > 0;
  if (!(await behind())) return;

  const foreign = new Set<number>();
  async function handle(batch: Batch): Promise<number> {
    const { partition, from, records } = batch;
    if (!firstIds.has(partition)) return (records.at(-1)?.offset ?? from) + 1;
    const [first] = records;
    if (first?.offset === 0 && envelopeOfRecord(first, recording.shards).id !== firstIds.get(partition)) {
      foreign.add(partition);
    }
    return foreign.size > 0 ? from : projectBatch(recording, batch);
  }

  // A group of its own, so that it need not wait out the session of an interrupted run.
  const consumption = broker.consume({ topic, groupId: `${topic}.move.${randomUUID()}`, commit: false, handle });
  try {
    while (foreign.size === 0 && (await behind())) await sleep(POLL_MS);
  } finally {
    await consumption.stop();
  }
  if (foreign.size > 0) throw foreignTopic(topic);
}
