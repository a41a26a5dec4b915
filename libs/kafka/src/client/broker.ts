import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type Admin, type Kafka, type Producer } from 'kafkajs';
import type { Logger } from 'pino';
import type { Config } from '#lib/config';
import { groupBy, messageOf, ProbativeError, type BinaryEvent } from '#lib/events';
import { consume, type Consumption, type Subscription } from './consume.js';
import { createKafka } from './kafkajs.js';

export type { Batch, Consumption } from './consume.js';

export interface OutgoingRecord extends BinaryEvent {
  partition: number;
  key: string;
}

export interface PartitionRange {
  partition: number;
  low: number;
  high: number;
}

export interface TopicState {
  partitions: PartitionRange[];
  settings: Record<string, string>;
}

const LEADER_ATTEMPTS = 50;

export class Broker {
  private readonly kafka: Kafka;
  private readonly admin: Admin;
  private readonly producer: Producer;

  constructor(
    private readonly config: Config,
    private readonly logger: Logger,
  ) {
    this.kafka = createKafka(config, logger);
    this.admin = this.kafka.admin();
    this.producer = this.kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
  }

  connect(): Promise<void> {
    return this.call('connect to', async () => {
      await this.admin.connect();
      await this.producer.connect();
    });
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.admin.disconnect(), this.producer.disconnect()]);
  }

  hasTopic(topic: string): Promise<boolean> {
    return this.call('list the topics of', async () => (await this.admin.listTopics()).includes(topic));
  }

  hasMembers(groupId: string): Promise<boolean> {
    return this.call(`describe the group "${groupId}" in`, async () => {
      const { groups } = await this.admin.describeGroups([groupId]);
      return groups.some(({ members }) => members.length > 0);
    });
  }

  /** It is no failure if another process creates it first. */
  createTopic(topic: string, partitions: number, settings: Record<string, string>): Promise<void> {
    const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
    const replicationFactor = this.config.kafkaReplicationFactor ?? -1;
    const copies = replicationFactor > 0 ? `, with KAFKA_REPLICATION_FACTOR=${replicationFactor},` : '';
    return this.call(`create the topic "${topic}"${copies} in`, async () => {
      await this.admin.createTopics({
        waitForLeaders: false,
        topics: [{ topic, numPartitions: partitions, replicationFactor, configEntries }],
      });
    });
  }

  /** Waits for the partitions' leaders, which a new topic does not have at once. */
  async describeTopic(topic: string): Promise<TopicState> {
    for (let attempt = 1; ; attempt++) {
      try {
        return { partitions: await this.ranges(topic), settings: await this.settings(topic) };
      } catch (error) {
        if (attempt === LEADER_ATTEMPTS || !/does not host|leader|Cannot read prop/i.test(messageOf(error)))
          throw error;
        await sleep(200);
      }
    }
  }

  ranges(topic: string): Promise<PartitionRange[]> {
    return this.call(`read the offsets of "${topic}" from`, async () =>
      (await this.admin.fetchTopicOffsets(topic))
        .map(({ partition, low, high }) => ({ partition, low: Number(low), high: Number(high) }))
        .sort((a, b) => a.partition - b.partition),
    );
  }

  /** Resolves once every in-sync replica has the records, with the offset that follows them in each partition. */
  produce(topic: string, records: OutgoingRecord[]): Promise<Map<number, number>> {
    const byPartition = groupBy(records, ({ partition }) => partition);
    return this.call('write to', async () => {
      const written = await this.producer.send({ topic, acks: -1, messages: records });
      if (written.length < byPartition.size) throw new Error('a partition has no leader');
      return new Map(
        written.map(({ partition, baseOffset }) => [
          partition,
          Number(baseOffset) + (byPartition.get(partition)?.length ?? 0),
        ]),
      );
    });
  }

  consume(subscription: Subscription): Consumption {
    return consume(this.kafka, subscription, this.config.kafkaSessionTimeoutMs, this.logger);
  }

  private settings(topic: string): Promise<Record<string, string>> {
    return this.call(`read the settings of "${topic}" from`, async () => {
      const { resources } = await this.admin.describeConfigs({
        includeSynonyms: false,
        resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: topic }],
      });
      return Object.fromEntries(
        resources.flatMap(({ configEntries }) => configEntries.map((entry) => [entry.configName, entry.configValue])),
      );
    });
  }

  private async call<Result>(action: string, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      const [detail = cause] = (cause as { errors?: unknown[] }).errors ?? [];
      const brokers = this.config.kafkaBrokers?.join(',') ?? '';
      throw new ProbativeError(
        'UNAVAILABLE',
        `Cannot ${action} Kafka at ${brokers}: ${messageOf(detail)}. Check the broker and the KAFKA_ settings.`,
        { cause },
      );
    }
  }
}
