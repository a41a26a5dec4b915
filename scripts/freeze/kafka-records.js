import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { envelopeOfRecord, isErased, leafHashOf, toBinaryEvent } from '#lib/domain/events';
import { recordOfKey } from '#lib/write/kafka';

function encoded(bytes) {
  const encoding = isUtf8(bytes) ? 'utf8' : 'base64';
  return { encoding, value: bytes.toString(encoding) };
}

function recordOf(event) {
  const { headers, value } = toBinaryEvent(event);
  return { partition: event.shard, key: event.stream, headers, ...encoded(value) };
}

/** A topic also holds what the ledger dropped. A later version must drop the same, or a refill gives other trees. */
function droppedEvents(events) {
  const again = (event, fields = {}) => ({ ...event, id: randomUUID(), ...fields });
  const report = events.find(({ type, data }) => type === 'probative.campaign.report' && data.length > 0);
  const decision = events.find(({ details }) => details.follows && !details.keepIfStale);
  const respelled = Object.fromEntries(Object.entries(JSON.parse(report.data)).reverse());
  return [
    again(report, { data: Buffer.from(JSON.stringify(respelled, null, 1)) }),
    again(events.find(({ conflictsWith }) => conflictsWith !== null)),
    again(decision, { identity: 'lost-the-race' }),
  ];
}

/** The records of a topic that gives this ledger, in the order of each partition. A sealed one says what it opens to. */
export function topicRecords(events, opened) {
  const opensTo = (i) => (isErased(opened[i]) ? null : encoded(opened[i].data));
  return [
    ...events.map((event, i) => ({ ...recordOf(event), ...(event.seal && { opensTo: opensTo(i) }) })),
    ...droppedEvents(events).map((event) => ({ ...recordOf(event), dropped: true })),
  ];
}

/** The records of the topic of data keys. An erased key is a tombstone. */
export async function keyRecords(db) {
  const { rows } = await sql`select * from vault.data_keys order by owner`.execute(db);
  return rows.map(recordOfKey).map((record) => ({ ...record, ...(record.value && encoded(record.value)) }));
}

/** Records from other producers, each with the leaf that it gives as the first event of its stream. */
export function foreignRecords(events, shards) {
  const sound = recordOf(events[0]);
  const records = [
    { ...sound, headers: {} },
    { ...sound, headers: {}, ...encoded(Buffer.of(0xff, 0)) },
    { ...sound, headers: { ...sound.headers, ce_salt: 'short', ce_details: '{"line":"one"}' } },
    { ...sound, partition: sound.partition + 1 },
    { ...sound, headers: { ...sound.headers, ce_notknownyet: 'ignored', ce_details: '{"notKnownYet":"kept"}' } },
  ];
  return records.map((fields, offset) => {
    const record = { ...fields, offset, timestamp: Date.parse('2026-03-10T00:00:00Z') };
    const envelope = envelopeOfRecord({ ...record, value: Buffer.from(record.value, record.encoding) }, shards);
    const leafHash = leafHashOf({ ...envelope, streamPosition: 0, conflictsWith: null }).toString('hex');
    return { ...record, becomes: { type: envelope.type, fault: envelope.details.fault?.message, leafHash } };
  });
}
