import type { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';
import { assertFedBy, bindToTopic, ensureShards, feedPositions, type Database } from '#lib/write/ledger';
import type { Broker, TopicState } from './client/broker.js';
import { replicationFor, SAFE_REPLICAS } from './replication.js';
import { eventTopicSettings, KEEP_EVERY_RECORD, topicFaults, VERSION_FENCE } from './topic-rules.js';

/** Creates the topic if there is none. */
export async function ensureTopic(
  broker: Broker,
  config: Config,
  topic: string,
  partitions: number,
  settings = eventTopicSettings(config.recordBytes),
): Promise<TopicState> {
  if (!(await broker.hasTopic(topic))) {
    const brokers = config.kafkaReplicationFactor ?? (await broker.countBrokers(topic, SAFE_REPLICAS));
    const { replicas, inSync } = replicationFor(brokers, config);
    await broker.createTopic(topic, partitions, replicas, {
      ...settings,
      ...(inSync && { 'min.insync.replicas': String(inSync) }),
    });
  }
  return broker.describeTopic(topic);
}

/** An inbox that someone else created is made to keep its records too. Refusing it would only leave them to expire. */
export async function ensureInboxTopic(broker: Broker, config: Config): Promise<void> {
  const topic = config.inboxTopic;
  const { settings } = await ensureTopic(broker, config, topic, config.shards, {
    ...eventTopicSettings(config.recordBytes),
    ...KEEP_EVERY_RECORD,
  });
  const changes = Object.entries(KEEP_EVERY_RECORD).filter(([name, wanted]) => settings[name] !== wanted);
  if (changes.length > 0) await broker.changeSettings(topic, Object.fromEntries(changes));
}

/** Ties the database and the topic to each other, or refuses with the reason. Returns the number of shards. */
export async function joinTopic(db: Database, broker: Broker, config: Config): Promise<number> {
  const { kafkaTopic: topic } = config;
  const refuse = (faults: string[]): never => {
    throw new ProbativeError(
      'MISCONFIGURED',
      `Refusing the Kafka topic "${topic}": ${faults.join('; ')}. See docs/operations.md#recovery.`,
    );
  };

  // The database is read first: a topic only grows, so it then cannot seem shorter than it is.
  const positions = await feedPositions(db);
  const used = positions.find((position) => position.size > 0);
  if (used) assertFedBy(used.topic, topic);
  if (used && !(await broker.hasTopic(topic))) refuse(['it does not exist, and the database was fed by it']);

  const state = await ensureTopic(broker, config, topic, positions.length || config.shards);
  const faults = topicFaults(state, positions, config.recordBytes);
  if (faults.length > 0) refuse(faults);

  if (state.settings['retention.bytes'] === '-1') await broker.changeSettings(topic, VERSION_FENCE);

  const shards = await ensureShards(db, state.partitions.length);
  await bindToTopic(db, topic, state.partitions);
  return shards;
}
