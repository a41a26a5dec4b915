import { sql } from 'kysely';
import { codeOf, messageOf, printable } from '#lib/domain/events';
import { isTransient, type Database } from '#lib/write/ledger';

/** The stream that gets the caveat PROJECTION_FAILED, and the event that it cites: by default the stream's first. */
export interface Culprit {
  stream: string;
  eventId?: string;
}

export interface IsolatedWork<Unit> {
  projection: string;
  units: Unit[];
  /** May be called again with fewer units, after what it wrote has been rolled back. */
  work: (units: Unit[]) => Promise<void>;
  culpritOf: (unit: Unit) => Culprit;
}

/** Runs work that may fail without ending the transaction, and returns the cause if it does. */
async function attempt(tx: Database, work: () => Promise<void>): Promise<string | null> {
  await sql`savepoint attempt`.execute(tx);
  let failure: string | null = null;
  try {
    await work();
  } catch (error) {
    if (isTransient(error) || codeOf(error) === 'UNAVAILABLE') throw error;
    await sql`rollback to savepoint attempt`.execute(tx);
    failure = printable(messageOf(error).slice(0, 500));
  }
  await sql`release savepoint attempt`.execute(tx);
  return failure;
}

async function noteFailure(tx: Database, projection: string, culprit: Culprit, message: string): Promise<void> {
  const first = sql`(select id from ledger_events where stream = ${culprit.stream} and stream_position = 0)`;
  await sql`
    insert into projection_failures (stream, event_id, projection, message)
    values (${culprit.stream}, ${culprit.eventId ?? first}, ${projection}, ${message}) on conflict do nothing`.execute(
    tx,
  );
}

/** Does all of the work that can be done. A failing batch is halved until the units at fault are found and noted. */
export async function isolateFailures<Unit>(tx: Database, batch: IsolatedWork<Unit>): Promise<Unit[]> {
  const { projection, units, work, culpritOf } = batch;
  const [first] = units;
  if (first === undefined) return [];
  const message = await attempt(tx, () => work(units));
  if (message === null) return [];
  if (units.length === 1) {
    await noteFailure(tx, projection, culpritOf(first), message);
    return units;
  }
  const half = Math.ceil(units.length / 2);
  return [
    ...(await isolateFailures(tx, { ...batch, units: units.slice(0, half) })),
    ...(await isolateFailures(tx, { ...batch, units: units.slice(half) })),
  ];
}
