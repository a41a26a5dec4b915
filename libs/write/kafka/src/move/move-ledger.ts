import { carryEarlierKeys, KEYS_STREAM } from '#lib/platform/access';
import type { Config } from '#lib/platform/config';
import { shardOf } from '#lib/domain/events';
import { handOverToTopic, Ledger, Recording, type Database } from '#lib/write/ledger';
import { copyKeys, isSealing } from '#lib/write/privacy';
import type { Broker } from '../client/broker.js';
import { ensureTopic, joinTopic } from '../cluster.js';
import { ensureKeyTopic } from '../data-key-topic.js';
import { KafkaLog } from '../kafka-log.js';
import { catchUp } from './catch-up.js';
import { assertMovable, moveRefused } from './preconditions.js';

export interface Move {
  source: Database;
  target: Database;
  broker: Broker;
  config: Config;
  onProgress: (step: string) => void;
}

export interface MovedShard {
  shard: number;
  size: number;
  sourceRoot: string;
  /** At the source's size, or null when the target has fewer events. */
  targetRoot: string | null;
}

/** Copies a ledger through the topic into the target. Run again, it goes on from what the target has. */
export async function moveLedger({ source, target, broker, config, onProgress }: Move): Promise<MovedShard[]> {
  const { kafkaTopic: topic } = config;
  const [from, to] = [new Ledger(source), new Ledger(target)];
  await assertMovable(source, target, broker, topic);
  const shards = (await from.cursor()).length;
  const { partitions } = await ensureTopic(broker, config, topic, shards);
  if (partitions.length !== shards) {
    throw moveRefused(`it has ${shards} shards, and the topic "${topic}" has ${partitions.length} partitions`);
  }
  await joinTopic(target, broker, config);

  await handOverToTopic(source, topic);
  if (await isSealing(source)) await copyKeys(source, target, await ensureKeyTopic(broker, config));
  const roots = await from.roots();
  const recording = new Recording(target, shards, topic);
  await catchUp(broker, topic, recording, from);

  const log = new KafkaLog(target, broker, config, shards);
  const done = await to.cursor();
  // The keys go first, so that a server which is started on an unfinished move is not open to the other shards.
  const keyShard = shardOf(KEYS_STREAM, shards);
  for (const { shard, size } of [...roots.slice(keyShard), ...roots.slice(0, keyShard)]) {
    for await (const events of from.scan(shard, size, done[shard], 'stored')) {
      onProgress(`Producing shard ${shard}: event ${events[0]?.position ?? 0} of ${size}`);
      await log.append(events, { wait: false });
    }
    if (shard === keyShard) await carryEarlierKeys(source, log, target);
  }
  onProgress('Recording the topic');
  await catchUp(broker, topic, recording, from);

  onProgress('Comparing the roots');
  const recorded = await to.cursor();
  const moved: MovedShard[] = [];
  for (const { shard, size, root } of roots) {
    const targetRoot = (recorded[shard] ?? 0) < size ? null : await to.recomputeRoot(shard, size);
    moved.push({
      shard,
      size,
      sourceRoot: root.toString('base64'),
      targetRoot: targetRoot?.toString('base64') ?? null,
    });
  }
  return moved;
}
