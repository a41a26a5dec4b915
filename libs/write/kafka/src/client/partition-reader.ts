import type { Cluster, Kafka, KafkaMessage } from 'kafkajs';
import type { Logger } from 'pino';
import type { Config } from '#lib/platform/config';
import { messageOf, ProbativeError, type TopicRecord } from '#lib/domain/events';
import { topicRecordOf } from './consume.js';
import { disconnected } from './disconnect.js';
import { createKafka } from './kafkajs.js';

export interface Fetched {
  records: TopicRecord[];
  /** The offset to go on from. */
  next: number;
  end: number;
}

interface FetchReply {
  responses: { partitions: { highWatermark: string; messages: KafkaMessage[] }[] }[];
}

const FETCH_BYTES = 1024 * 1024;
const READ_UNCOMMITTED = 0;

/** kafkajs offers reading only in a consumer group. Its connections to the brokers are behind a private symbol. */
function clusterOf(kafka: Kafka): Cluster {
  const create = Object.getOwnPropertySymbols(kafka).find(({ description }) => description?.endsWith('createCluster'));
  if (!create) throw new Error('This version of kafkajs makes its connections in another way.');
  return (Reflect.get(kafka, create) as (options: object) => Cluster)({ allowAutoTopicCreation: false });
}

/** Reads one partition of a topic on demand. It joins no group, so it waits for none and disturbs none. */
export class PartitionReader {
  private readonly cluster: Cluster;
  private fetching: Promise<unknown> = Promise.resolve();
  private leader: string | undefined;
  private closed = false;

  constructor(
    config: Config,
    logger: Logger,
    readonly partition: number,
    private readonly topic = config.kafkaTopic,
  ) {
    this.cluster = clusterOf(createKafka(config, logger));
  }

  /** One at a time. It does not wait for records to come. */
  fetch(from: number): Promise<Fetched> {
    const fetching = this.fetchFromLeader(from).catch((cause: unknown) => {
      this.leader = undefined;
      const message = `Cannot read partition ${this.partition} of the Kafka topic "${this.topic}": ${messageOf(cause)}. Check the broker, and that this service may read the topic.`;
      throw new ProbativeError('UNAVAILABLE', message, { cause });
    });
    this.fetching = fetching;
    return fetching;
  }

  async close(): Promise<void> {
    this.closed = true;
    await disconnected(this.fetching.catch(() => undefined).then(() => this.cluster.disconnect()));
  }

  private async findLeader(): Promise<string | undefined> {
    const { cluster, topic, partition } = this;
    await cluster.connect();
    await cluster.addTargetTopic(topic);
    await cluster.refreshMetadata();
    return Object.keys(cluster.findLeaderForPartitions(topic, [partition]))[0];
  }

  private async fetchFromLeader(from: number): Promise<Fetched> {
    const { topic, partition } = this;
    if (this.closed) throw new Error('the service is stopping');
    const nodeId = (this.leader ??= await this.findLeader());
    if (nodeId === undefined) throw new Error('it has no leader');
    const broker = await this.cluster.findBroker({ nodeId });
    const { responses } = (await broker.fetch({
      isolationLevel: READ_UNCOMMITTED,
      maxWaitTime: 0,
      minBytes: 0,
      topics: [{ topic, partitions: [{ partition, fetchOffset: String(from), maxBytes: FETCH_BYTES }] }],
    })) as FetchReply;
    const reply = responses[0]?.partitions[0];
    if (!reply) throw new Error('the reply leaves it out');
    const records = reply.messages
      .map((message) => topicRecordOf(partition, message))
      // A reply begins with the whole batch that holds the offset.
      .filter(({ offset }) => offset >= from);
    const [next, end] = [(records.at(-1)?.offset ?? from - 1) + 1, Number(reply.highWatermark)];
    if (records.length === 0 && next < end) throw new Error(`it gave no record at offset ${from}`);
    return { records, next, end };
  }
}
