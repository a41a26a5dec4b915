// What the ledger says of erasures.
import { sql } from 'kysely';
import { readPayload, REJECTION, REJECTIONS_STREAM, type Erasure } from '#lib/domain/events';
import {
  ERASURE_FINISHED,
  ERASURE_ORDERED,
  MASTER_KEY_ROTATED,
  orderSchema,
  PRIVACY_STREAM,
  rotationSchema,
  type ErasureOrder,
} from '#lib/domain/policy';
import { selectEvents, type Ledger } from '#lib/write/ledger';

export interface StoredOrder extends ErasureOrder {
  id: string;
  submitter: string;
}

export async function unfinishedOrders({ db }: Ledger): Promise<StoredOrder[]> {
  const ofType = (type: string): unknown => sql`stream = ${PRIVACY_STREAM} and type = ${type}`;
  const events = await selectEvents(
    db,
    sql`ledger_events e where ${ofType(ERASURE_ORDERED)}
      and not exists (select from ledger_events where ${ofType(ERASURE_FINISHED)} and identity = e.id::text) order by stream_position`,
  );
  return events.flatMap((event) => {
    const order = readPayload(event, orderSchema);
    return order ? [{ ...order, id: event.id, submitter: event.submitter }] : [];
  });
}

export const sessionsBeingErased = async (ledger: Ledger): Promise<Set<string>> =>
  new Set((await unfinishedOrders(ledger)).flatMap(({ sessions }) => sessions));

/** Tells whether every master key that wrapped an erasure's data key has since been retired. */
export async function finalityOf(ledger: Ledger): Promise<(erasure: Erasure) => boolean> {
  const events = await ledger.eventsOfType(PRIVACY_STREAM, MASTER_KEY_ROTATED);
  const rotations = events.flatMap((event) => readPayload(event, rotationSchema) ?? []);
  return ({ shard, position }) => rotations.some(({ sizes }) => position < (sizes[shard] ?? 0));
}

/** The rejections that belong to nothing, were received before a time, and are not erased. */
export async function strayRejectionsBefore({ db }: Ledger, time: string, limit: number): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select e.id from ledger_events e left join vault.data_keys k on k.id = e.key_id
    where type = ${sql.lit(REJECTION)} and split_part(stream, '/', 1) = ${REJECTIONS_STREAM} and received_at < ${time}
      and (key_id is null or wrapped is not null)
    order by key_id is null, received_at limit ${limit}`.execute(db);
  return rows.map(({ id }) => id);
}
