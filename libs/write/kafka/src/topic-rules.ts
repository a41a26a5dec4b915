import type { FeedPosition } from '#lib/write/ledger';
import type { TopicState } from './client/broker.js';

/** Leaves room for an event's headers and for the kept start of an oversized record, however low the limit is set. */
export function messageBytes(recordBytes: number): number {
  return Math.max(2 * recordBytes, 256 * 1024);
}

/** Under these, Kafka drops no record by itself. */
export const KEEP_EVERY_RECORD = {
  'cleanup.policy': 'delete',
  'retention.ms': '-1',
  'retention.bytes': '-1',
  'unclean.leader.election.enable': 'false',
};

/** As good as no limit. Version 0.1.0 refuses a topic that has it, and would record newer events under wrong leaves. */
export const VERSION_FENCE = { 'retention.bytes': '9223372036854775807' };

export function eventTopicSettings(recordBytes: number): Record<string, string> {
  return { ...KEEP_EVERY_RECORD, ...VERSION_FENCE, 'max.message.bytes': String(messageBytes(recordBytes)) };
}

/** Why this topic cannot be the log of a database that stands at these positions. Empty when it can. */
export function topicFaults(
  { partitions, settings }: TopicState,
  positions: FeedPosition[],
  recordBytes: number,
): string[] {
  const faults: string[] = [];
  for (const [name, wanted] of Object.entries(eventTopicSettings(recordBytes))) {
    const actual = settings[name] ?? 'unset';
    if (name === 'max.message.bytes') {
      if (!(Number(actual) >= Number(wanted)))
        faults.push(`${name} is ${actual}, too small for the largest record; set it to ${wanted}`);
    } else if (actual !== wanted && !(name in VERSION_FENCE && actual === '-1')) {
      faults.push(`${name} is ${actual}, which would lose events; set it to ${wanted}`);
    }
  }
  if (positions.length > 0 && positions.length !== partitions.length) {
    faults.push(`it has ${partitions.length} partitions and the ledger has ${positions.length} shards`);
  }
  for (const { partition, low, high } of partitions) {
    const stored = positions[partition]?.nextOffset ?? 0;
    if (high < stored)
      faults.push(
        `partition ${partition} ends at offset ${high}, before the stored offset ${stored}: it lost events or was replaced`,
      );
    if (low > stored)
      faults.push(
        `partition ${partition} starts at offset ${low}, after the stored offset ${stored}: events were deleted`,
      );
  }
  return faults;
}
