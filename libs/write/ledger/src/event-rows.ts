import {
  NO_CONTENT,
  type Content,
  type DecisionHeader,
  type Details,
  type Facts,
  type KeyedEvent,
  type LedgerEvent,
} from '#lib/domain/events';
import { sql, type RawBuilder } from 'kysely';
import { bytesArray, integerArray, textArray, timeArray, uuidArray } from './database/binary-array.js';
import type { Database, EventRow } from './database/database.js';
import type { DataKey } from './sealing/data-key.js';
import { unwrapKey, type WrappedKey } from './sealing/master-keys.js';

const PLAIN_COLUMNS = [
  'shard',
  'position',
  'stream',
  'stream_position',
  'id',
  'conflicts_with',
  'type',
  'identity',
  'submitter',
  'salt',
  'decision',
  'facts',
  'details',
  'data',
  'key_id',
] as const;

export type StoredRow = Pick<EventRow, (typeof PLAIN_COLUMNS)[number]> &
  Omit<WrappedKey, 'id'> & { received: string; occurred: string | null; content_hash: string };

/** `stored` leaves a sealed event as it was produced, and needs no key. */
export type EventForm = 'opened' | 'stored';

/** Postgres writes a time as text far faster than the driver parses one and `Date` writes it again. */
const asText = (column: string): string => `to_char(e.${column} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** A key is read with its events every time, so that no process can give speech after its erasure. */
const ofKey = (column: string): string =>
  `case when e.key_id is not null then (select ${column} from vault.data_keys k where k.id = e.key_id) end as ${column}`;

export const eventColumns = sql.raw(
  [
    ...PLAIN_COLUMNS.map((column) => `e.${column}`),
    `${asText('received_at')} as received, ${asText('occurred_at')} as occurred`,
    `encode(e.content_hash, 'hex') as content_hash, ${ofKey('master')}, ${ofKey('wrapped')}`,
  ].join(', '),
);

function eventOfRow(row: StoredRow): LedgerEvent {
  return {
    id: row.id,
    type: row.type,
    stream: row.stream,
    identity: row.identity,
    receivedAt: row.received,
    occurredAt: row.occurred,
    submitter: row.submitter,
    salt: row.salt,
    ...(row.decision !== null && { decision: JSON.parse(row.decision) as DecisionHeader }),
    ...(row.facts !== null && { facts: JSON.parse(row.facts) as Facts }),
    details: JSON.parse(row.details) as Details,
    data: row.data,
    shard: row.shard,
    position: row.position,
    streamPosition: row.stream_position,
    conflictsWith: row.conflicts_with,
  };
}

export function eventsOfRows(rows: StoredRow[], form: EventForm = 'opened'): LedgerEvent[] {
  const keys = new Map<string, DataKey | null>();
  return rows.map((row) => {
    const [event, keyId] = [eventOfRow(row), row.key_id];
    if (keyId === null) return event;
    const seal = { keyId, contentHash: row.content_hash };
    if (form === 'stored') return Object.assign(event, { seal });
    const key = keys.get(keyId) ?? unwrapKey({ id: keyId, master: row.master, wrapped: row.wrapped });
    keys.set(keyId, key);
    return Object.assign(event, key ? key.open(event) : { ...NO_CONTENT, seal });
  });
}

/** `source` is all that follows `from`, and calls the events' table `e`. */
export async function selectEvents(
  db: Database,
  source: RawBuilder<unknown>,
  form?: EventForm,
): Promise<LedgerEvent[]> {
  const { rows } = await sql<StoredRow>`select ${eventColumns} from ${source}`.execute(db);
  return eventsOfRows(rows, form);
}

/** The columns that sealing changes. */
export function contentColumns(events: KeyedEvent[]): Record<ContentColumn, RawBuilder<unknown>> {
  return {
    key: uuidArray(events.map((event) => event.key)),
    identity: textArray(events.map((event) => event.identity)),
    salt: bytesArray(events.map((event) => event.salt)),
    details: textArray(events.map((event) => JSON.stringify(event.details))),
    data: bytesArray(events.map((event) => event.data)),
    key_id: uuidArray(events.map(({ seal }) => seal?.keyId ?? null)),
    content_hash: bytesArray(events.map(({ seal }) => (seal ? Buffer.from(seal.contentHash, 'hex') : NO_CONTENT.data))),
  };
}
type ContentColumn = keyof typeof NO_CONTENT | 'key' | 'key_id' | 'content_hash';

/** The statement that stores events, each with its leaf hash. */
export function eventInsertion(events: KeyedEvent[], leaves: Buffer[]): RawBuilder<unknown> {
  const columns = {
    shard: integerArray(events.map((event) => event.shard)),
    position: integerArray(events.map((event) => event.position)),
    stream: textArray(events.map((event) => event.stream)),
    stream_position: integerArray(events.map((event) => event.streamPosition)),
    id: uuidArray(events.map((event) => event.id)),
    conflicts_with: uuidArray(events.map((event) => event.conflictsWith)),
    type: textArray(events.map((event) => event.type)),
    received_at: timeArray(events.map((event) => event.receivedAt)),
    occurred_at: timeArray(events.map((event) => event.occurredAt)),
    submitter: textArray(events.map((event) => event.submitter)),
    leaf_hash: bytesArray(leaves),
    decision: textArray(events.map(({ decision }) => (decision ? JSON.stringify(decision) : null))),
    facts: textArray(events.map(({ facts }) => (facts ? JSON.stringify(facts) : null))),
    ...contentColumns(events),
  } satisfies Record<keyof EventRow, unknown>;
  return sql`
    insert into ledger_events (${sql.raw(Object.keys(columns).join(', '))})
    select ${sql.join(Object.values(columns).map((column) => sql`unnest(${column})`))}
  `;
}

/** The stored events that have these keys. */
export async function contentsByKey(db: Database, keys: string[]): Promise<Map<string, Content>> {
  if (keys.length === 0) return new Map();
  // The lateral limit keeps this an index probe for each key, however stale the planner's statistics are.
  const { rows } = await sql<Pick<EventRow, 'key' | 'id' | 'details' | 'data'>>`
    select e.* from unnest(${uuidArray(keys)}) as wanted (key)
    cross join lateral (select key, id, details, data from ledger_events where key = wanted.key limit 1) e
  `.execute(db);
  return new Map(
    rows.map(({ key, id, details, data }) => [
      key.replaceAll('-', ''),
      { id, data, details: JSON.parse(details) as Details },
    ]),
  );
}
