import { sql } from 'kysely';
import { envelopeOfRecord, listOf, ProbativeError } from '#lib/domain/events';
import type { Config } from '#lib/platform/config';
import { feedPositions, handOverToTopic, Ledger, unrecordedCount, type Database } from '#lib/write/ledger';
import { holdsUnsealed, openVault, partlySealed, republishKeys, requireVault, sealStored } from '#lib/write/privacy';
import type { Broker } from '../client/broker.js';
import { PartitionReader } from '../client/partition-reader.js';
import { ensureTopic } from '../cluster.js';
import { ensureKeyTopic } from '../data-key-topic.js';
import { KafkaLog } from '../kafka-log.js';
import { rangesIfAny } from './preconditions.js';

/** What feeds the database meanwhile. No topic can have this name, so no service starts or records. */
const underWay = (from: string, to: string): string => `${to} (while \`probative seal\` fills it from ${from})`;

const refused = (reason: string): ProbativeError => new ProbativeError('CONFLICT', `Nothing was sealed: ${reason}.`);

async function assertMayBegin(db: Database, broker: Broker, from: string, to: string): Promise<void> {
  const pending = await unrecordedCount(db, await rangesIfAny(broker, from));
  if (pending > 0)
    throw refused(`${pending} records of "${from}" are not recorded. Stop ingest, and let the projectors catch up`);
  const mixed = await partlySealed(db);
  if (mixed.length > 0) throw refused(`services with and without the master key both wrote to ${listOf(mixed)}`);
  if ((await rangesIfAny(broker, to)).some(({ high }) => high > 0))
    throw refused(`the topic "${to}" holds other records. Set KAFKA_TOPIC to a new name`);
}

/** The position after the last event that an interrupted run produced. */
async function producedOf(
  ledger: Ledger,
  broker: Broker,
  config: Config,
  shard: number,
  high: number,
): Promise<number> {
  if (high === 0) return 0;
  const reader = new PartitionReader(config, broker.logger, shard);
  const { records } = await reader.fetch(high - 1).finally(() => reader.close());
  const shards = (await ledger.cursor()).length;
  const [last] = await ledger.eventsById(records.slice(0, 1).map((record) => envelopeOfRecord(record, shards).id));
  if (last) return last.position + 1;
  throw refused(`the topic "${config.kafkaTopic}" holds other records`);
}

export interface SealedTopic {
  events: number;
  /** It still holds speech in the clear. Null if there was nothing to do. */
  earlierTopic: string | null;
}

/** Seals a cluster's database in place, and fills a new topic from it. Run again, it goes on from where it stopped. */
export async function sealIntoTopic(db: Database, broker: Broker, config: Config): Promise<SealedTopic> {
  const { kafkaTopic: to } = config;
  const [ledger, positions] = [new Ledger(db), await feedPositions(db)];
  const fed = positions[0]?.topic;
  if (!fed) throw refused('this database is not fed by Kafka. Unset KAFKA_BROKERS');
  const vault = requireVault(await openVault(db, config, null));
  if (fed === to) {
    if (!(await holdsUnsealed(db))) return { events: 0, earlierTopic: null };
    throw refused(
      `a topic's records cannot be changed. Stop the services, and run this with KAFKA_TOPIC set to a new name in place of "${to}"`,
    );
  }
  const from = / from ([\w.-]+)\)$/.exec(fed)?.[1] ?? fed;
  if (from === fed) await assertMayBegin(db, broker, from, to);
  else if (fed !== underWay(from, to))
    throw refused(`an earlier run is unfinished, and the database's topic is ${fed}`);

  const { partitions } = await ensureTopic(broker, config, to, positions.length);
  if (partitions.length !== positions.length)
    throw refused(`the topic "${to}" must have ${positions.length} partitions`);
  const keyTopic = await ensureKeyTopic(broker, config);
  // The offsets stay those of the earlier topic until the end, to show whether anyone still wrote to it.
  await sql`update ledger_shards set topic = ${underWay(from, to)}`.execute(db);
  const events = await sealStored(vault);
  await republishKeys(db, keyTopic);

  const [log, sizes] = [new KafkaLog(db, broker, config, positions.length), await ledger.cursor()];
  for (const { partition, high } of partitions) {
    const start = await producedOf(ledger, broker, config, partition, high);
    for await (const batch of ledger.scan(partition, sizes[partition] ?? 0, start, 'stored'))
      await log.append(batch, { wait: false });
  }
  const late = await unrecordedCount(db, await rangesIfAny(broker, from));
  await handOverToTopic(db, to, await broker.ranges(to));
  if (late === 0) return { events, earlierTopic: from };
  throw new ProbativeError(
    'CONFLICT',
    `The store is sealed, but ${late} records reached "${from}" meanwhile, and are in no ledger. Stop every service that uses it, keep it, and send that evidence again.`,
  );
}
