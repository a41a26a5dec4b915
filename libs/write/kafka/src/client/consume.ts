import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, Kafka, KafkaMessage } from 'kafkajs';
import type { Logger } from 'pino';
import type { TopicRecord } from '#lib/domain/events';
import { disconnected } from './disconnect.js';

export interface Batch {
  partition: number;
  /** The offset that was asked for. The first record's can be higher, since transactions leave gaps. */
  from: number;
  records: TopicRecord[];
}

export interface Subscription {
  topic: string;
  groupId: string;
  /** Whether Kafka keeps the group's offsets. If not, every assignment starts at the partition's first record. */
  commit: boolean;
  /** Returns the offset to go on from. If it throws, it gets the batch again. */
  handle: (batch: Batch) => Promise<number>;
}

export interface Consumption {
  /** Whether it is a member of its group now. */
  joined: () => boolean;
  /** Finishes the batches under way, and leaves the group. */
  stop: () => Promise<void>;
}

const RETRY_MS = 500;
const FETCH_BYTES = 2 * 1024 * 1024;

/** Consumes until it is stopped, and starts over after any failure of the broker or the client. */
export function consume(kafka: Kafka, subscription: Subscription, sessionTimeout: number, logger: Logger): Consumption {
  const { topic, groupId } = subscription;
  const heartbeatInterval = Math.min(sessionTimeout / 6, 1000);
  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  let joined = false;

  async function eachBatch(consumer: Consumer, payload: EachBatchPayload): Promise<void> {
    if (!payload.isRunning() || payload.isStale()) return;
    const { partition, messages, fetchedOffset } = payload.batch as typeof payload.batch & { fetchedOffset: string };
    const records = messages.map((message) => topicRecordOf(partition, message));
    const from = Number(fetchedOffset);
    // A slow batch keeps its partition. A failed heartbeat is noticed again by the client after the batch.
    const heartbeats = setInterval(() => void payload.heartbeat().catch(() => undefined), heartbeatInterval);
    try {
      const next = await subscription.handle({ partition, from, records });
      const last = records.at(-1)?.offset ?? from;
      if (next === last + 1) payload.resolveOffset(String(last));
      else consumer.seek({ topic, partition, offset: String(next) });
      if (subscription.commit) await consumer.commitOffsets([{ topic, partition, offset: String(next) }]);
    } catch (error) {
      logger.warn({ topic, partition, err: error }, 'A batch failed and will be tried again');
      await sleep(RETRY_MS);
    } finally {
      clearInterval(heartbeats);
    }
  }

  async function runOnce(): Promise<void> {
    const consumer = kafka.consumer({
      groupId,
      sessionTimeout,
      rebalanceTimeout: sessionTimeout,
      heartbeatInterval,
      maxWaitTimeInMs: heartbeatInterval,
      maxBytesPerPartition: FETCH_BYTES,
      allowAutoTopicCreation: false,
      retry: { restartOnFailure: () => Promise.resolve(false) },
    });
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
      joined = true;
      logger.info({ groupId, partitions: payload.memberAssignment[topic] ?? [] }, 'Joined the consumer group');
    });
    const crashed = new Promise<Error>((resolve) =>
      consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error)),
    );
    try {
      await consumer.connect();
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({
        autoCommit: false,
        eachBatchAutoResolve: false,
        partitionsConsumedConcurrently: 4,
        eachBatch: (payload) => eachBatch(consumer, payload),
      });
      const ending = await Promise.race([crashed, stopped]);
      if (!Array.isArray(ending)) throw ending;
    } finally {
      joined = false;
      await disconnected(consumer.disconnect());
    }
  }

  async function supervise(): Promise<void> {
    while (!stopping.signal.aborted) {
      await runOnce().catch(async (error: unknown) => {
        logger.warn({ groupId, err: error }, 'Lost the consumer group, and will join again');
        await sleep(RETRY_MS);
      });
    }
  }

  const running = supervise();
  return {
    joined: () => joined,
    stop() {
      stopping.abort();
      return disconnected(running);
    },
  };
}

export function topicRecordOf(partition: number, { offset, timestamp, headers, value }: KafkaMessage): TopicRecord {
  return {
    partition,
    offset: Number(offset),
    timestamp: Number(timestamp),
    headers: headers ?? {},
    value: value ?? Buffer.alloc(0),
  };
}
