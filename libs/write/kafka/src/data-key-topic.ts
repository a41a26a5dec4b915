import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, ProbativeError, type TopicRecord } from '#lib/domain/events';
import type { Config } from '#lib/platform/config';
import { unrecordedCount } from '#lib/write/ledger';
import type { KeyTopic, PublishedKey } from '#lib/write/privacy';
import type { Broker, OutgoingRecord } from './client/broker.js';
import { PartitionReader } from './client/partition-reader.js';
import { ensureTopic } from './cluster.js';

const POLL_MS = 50;

export const KEY_TOPIC_SETTINGS = {
  'cleanup.policy': 'compact',
  // A database that is restored or refilled after any length of time must still learn that a key is erased.
  'delete.retention.ms': String(100 * 365 * DAY_MS),
  'unclean.leader.election.enable': 'false',
};

/** So that an erased key does not lie for long in a segment that is never compacted. */
const PROMPT_COMPACTION = { 'max.compaction.lag.ms': String(DAY_MS) };

export const recordOfKey = ({ id, owner, master, wrapped }: PublishedKey): OutgoingRecord => ({
  partition: 0,
  key: id,
  headers: { id, owner, ...(master !== null && { master }) },
  value: wrapped,
});

function keyOf({ headers: { id, owner, master }, value }: TopicRecord): PublishedKey[] {
  const held = master ? { master: master.toString(), wrapped: value } : { master: null, wrapped: null };
  return id && owner ? [{ id: id.toString(), owner: owner.toString(), ...held }] : [];
}

function keyTopic(broker: Broker, config: Config): KeyTopic {
  const name = config.keyTopic;
  return {
    name,
    async assertRecorded(db) {
      const ends = await broker.ranges(config.kafkaTopic);
      const deadline = Date.now() + config.waitTimeoutMs;
      while ((await unrecordedCount(db, ends)) > 0) {
        if (Date.now() > deadline)
          throw new ProbativeError(
            'UNAVAILABLE',
            'Sealing begins once the projectors have caught up. Try again shortly.',
          );
        await sleep(POLL_MS);
      }
    },
    async publish(keys) {
      await broker.produce(name, keys.map(recordOfKey));
    },
    async *read(from) {
      const reader = new PartitionReader(config, broker.logger, 0, name);
      try {
        for (let at = from, last = Infinity; at < last;) {
          const { records, next, end } = await reader.fetch(at);
          if (records.length > 0) yield { keys: records.flatMap(keyOf), next };
          [at, last] = [next, Math.min(last, end)];
        }
      } finally {
        await reader.close();
      }
    },
  };
}

export async function ensureKeyTopic(broker: Broker, config: Config): Promise<KeyTopic> {
  const { settings } = await ensureTopic(broker, config, config.keyTopic, 1, {
    ...KEY_TOPIC_SETTINGS,
    ...PROMPT_COMPACTION,
  });
  const wrong = Object.entries(KEY_TOPIC_SETTINGS).filter(([name, wanted]) => settings[name] !== wanted);
  if (wrong.length > 0) {
    const changes = wrong.map((setting) => setting.join('=')).join(', ');
    throw new ProbativeError('MISCONFIGURED', `Refusing the Kafka topic "${config.keyTopic}": set ${changes} on it.`);
  }
  return keyTopic(broker, config);
}

/** A process with no master key creates nothing, and must still find out that others have sealed. */
export async function openKeyTopic(broker: Broker, config: Config): Promise<KeyTopic | null> {
  if (config.speechKeyFile !== undefined) return ensureKeyTopic(broker, config);
  return (await broker.hasTopic(config.keyTopic)) ? keyTopic(broker, config) : null;
}
