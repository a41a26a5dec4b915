import { setTimeout as sleep } from 'node:timers/promises';
import { omit } from 'es-toolkit';
import kafkajs, { type Admin, type ConfigEntries, type Kafka, type Producer } from 'kafkajs';
import type { Logger } from 'pino';
import type { Config } from '#lib/platform/config';
import { groupBy, messageOf, ProbativeError, type BinaryEvent } from '#lib/domain/events';
import { consume, type Consumption, type Subscription } from './consume.js';
import { disconnected } from './disconnect.js';
import { createKafka } from './kafkajs.js';

export type { Batch, Consumption } from './consume.js';

export interface OutgoingRecord extends Pick<BinaryEvent, 'headers'> {
  /** Null for a tombstone. */
  value: Buffer | null;
  partition: number;
  key: string;
}

export interface PartitionRange {
  partition: number;
  low: number;
  high: number;
}

export interface PartitionOffset {
  partition: number;
  offset: number;
}

export interface TopicState {
  partitions: PartitionRange[];
  settings: Record<string, string>;
}

const LEADER_ATTEMPTS = 50;

const entriesOf = (settings: Record<string, string>): { name: string; value: string }[] =>
  Object.entries(settings).map(([name, value]) => ({ name, value }));

const valuesOf = (entries: ConfigEntries[]): Record<string, string> =>
  Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue]));

const isRefusal = (error: unknown, ...types: string[]): boolean =>
  (error as { errors?: { type: string }[] }).errors?.some(({ type }) => types.includes(type)) ?? false;

export class Broker {
  private readonly kafka: Kafka;
  private readonly admin: Admin;
  private readonly producer: Producer;

  constructor(
    private readonly config: Config,
    readonly logger: Logger,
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
    await disconnected(this.admin.disconnect(), this.producer.disconnect());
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

  /**
   * How many brokers the cluster has, counted up to `most`. Its metadata leaves out one that is down, so the controller
   * is asked whether it could place more replicas than that: a topic keeps for good the number that it is created with.
   */
  countBrokers(topic: string, most: number): Promise<number> {
    return this.call(`count the brokers for the topic "${topic}" in`, async () => {
      let count = Math.min((await this.admin.describeCluster()).brokers.length, most);
      while (count < most && (await this.couldPlace(topic, count + 1))) count++;
      return count;
    });
  }

  /**
   * It is no failure if another process creates it first. Hosted brokers forbid unclean elections, and with them the
   * setting itself, so it is then left out. The caller checks the value in force.
   */
  createTopic(topic: string, partitions: number, replicas: number, settings: Record<string, string>): Promise<void> {
    const create = (own: Record<string, string>): Promise<boolean> =>
      this.admin.createTopics({
        waitForLeaders: false,
        topics: [{ topic, numPartitions: partitions, replicationFactor: replicas, configEntries: entriesOf(own) }],
      });
    return this.call(`create the topic "${topic}", with KAFKA_REPLICATION_FACTOR=${replicas}, in`, async () => {
      await create(settings).catch((error: unknown) => {
        if (!isRefusal(error, 'POLICY_VIOLATION', 'INVALID_CONFIG')) throw error;
        return create(omit(settings, ['unclean.leader.election.enable']));
      });
    });
  }

  /** The request replaces all of a topic's own settings, so those that are to stay are sent again. */
  changeSettings(topic: string, changes: Record<string, string>): Promise<void> {
    const listed = entriesOf(changes).map(({ name, value }) => `${name}=${value}`);
    return this.call(`set ${listed.join(', ')} on the topic "${topic}" in`, async () => {
      const own = (await this.settingEntries(topic)).filter(
        ({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG,
      );
      const configEntries = entriesOf({ ...valuesOf(own), ...changes });
      await this.admin.alterConfigs({
        validateOnly: false,
        resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: topic, configEntries }],
      });
    });
  }

  /** Leaves out the partitions of which the group has read nothing. */
  committedOffsets(groupId: string, topic: string): Promise<PartitionOffset[]> {
    return this.call(`read the offsets of the group "${groupId}" from`, async () =>
      (await this.admin.fetchOffsets({ groupId, topics: [topic] }))
        .flatMap(({ partitions }) => partitions.map(({ partition, offset }) => ({ partition, offset: Number(offset) })))
        // "None" is -1, which a deletion would take to mean everything.
        .filter(({ offset }) => offset > 0),
    );
  }

  deleteBefore(topic: string, offsets: PartitionOffset[]): Promise<void> {
    const partitions = offsets.map(({ partition, offset }) => ({ partition, offset: String(offset) }));
    return this.call(`delete records of "${topic}" in`, () => this.admin.deleteTopicRecords({ topic, partitions }));
  }

  /** Waits for the partitions' leaders, which a new topic does not have at once. */
  async describeTopic(topic: string): Promise<TopicState> {
    for (let attempt = 1; ; attempt++) {
      try {
        const partitions = await this.ranges(topic);
        const entries = await this.call(`read the settings of "${topic}" from`, () => this.settingEntries(topic));
        return { partitions, settings: valuesOf(entries) };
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

  private async settingEntries(topic: string): Promise<ConfigEntries[]> {
    const { resources } = await this.admin.describeConfigs({
      includeSynonyms: false,
      resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: topic }],
    });
    return resources.flatMap(({ configEntries }) => configEntries);
  }

  private async couldPlace(topic: string, replicationFactor: number): Promise<boolean> {
    const topics = [{ topic, numPartitions: 1, replicationFactor }];
    try {
      await this.admin.createTopics({ topics, validateOnly: true, waitForLeaders: false });
      return true;
    } catch (error) {
      if (isRefusal(error, 'INVALID_REPLICATION_FACTOR', 'POLICY_VIOLATION')) return false;
      throw error;
    }
  }

  private async call<Result>(action: string, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      const { errors, cause: inner } = cause as { errors?: unknown[]; cause?: { partitions?: { error: unknown }[] } };
      const detail = errors?.[0] ?? inner?.partitions?.[0]?.error ?? cause;
      const brokers = this.config.kafkaBrokers?.join(',') ?? '';
      throw new ProbativeError(
        'UNAVAILABLE',
        `Cannot ${action} Kafka at ${brokers}: ${messageOf(detail)}. Check the broker and the KAFKA_ settings.`,
        { cause },
      );
    }
  }
}
