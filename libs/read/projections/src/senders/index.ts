import { sql } from 'kysely';
import { groupBy, type LedgerEvent } from '#lib/domain/events';
import {
  newSender,
  numbersIn,
  REUSED,
  senderOfStream,
  senderStream,
  SenderTally,
  type Gap,
  type Sender,
} from '#lib/domain/senders';
import { integerArray, textArray, type Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import type { Projection } from '../projection.js';

const TABLES = [
  `create table senders (
    id text collate "C" primary key, received bigint not null, highest bigint not null, "declaredUpTo" bigint,
    "reusedCount" bigint not null, "lastReceivedAt" text)`,
  `create table sender_numbers (sender text collate "C", sequence bigint, mark text not null, primary key (sender, sequence))`,
  `create index on sender_numbers (sender, sequence) where mark = '${REUSED}'`,
  // A row with `filledAt` is no longer a gap, and is kept for the finding that it was.
  `create table sender_gaps (
    sender text collate "C", "from" bigint not null, "to" bigint, "eventId" text not null, since text collate "C" not null,
    "filledAt" text collate "C", primary key (sender, "to"))`,
];

/** Takes out only the marks and gaps that these numbers touch, so that the cost follows the batch. */
async function tallyFor(tx: Database, id: string, numbers: number[]): Promise<SenderTally> {
  const [sender = newSender(id)] = (await sql<Sender>`delete from senders where id = ${id} returning *`.execute(tx))
    .rows;
  const earlier = integerArray(numbers.filter((sequence) => sequence <= sender.highest));
  const marks = await sql<{ sequence: number; mark: string }>`
    select sequence, mark from unnest(${earlier}) as wanted (number) cross join lateral (
      select * from sender_numbers where sender = ${id} and sequence = number limit 1) found`.execute(tx);
  const gaps = await sql<Gap>`
    delete from sender_gaps where sender = ${id} and "filledAt" is null and "to" = any(array(
      select (select min("to") from sender_gaps where sender = ${id} and "to" >= number) from unnest(${earlier}) as wanted (number)))
    returning "from", "to", "eventId", since`.execute(tx);
  const known = new Map(marks.rows.map(({ sequence, mark }) => [sequence, mark]));
  return new SenderTally(
    sender,
    known,
    gaps.rows.sort((a, b) => a.to - b.to),
  );
}

async function applySender(tx: Database, id: string, events: LedgerEvent[]): Promise<void> {
  const tally = await tallyFor(
    tx,
    id,
    events.flatMap(numbersIn).map(({ sequence }) => sequence),
  );
  for (const event of events) tally.add(event);
  await insertRows(tx, 'senders', [tally.sender]);
  await insertRows(
    tx,
    'sender_gaps',
    [...tally.gaps, ...tally.late].map((gap) => ({ sender: id, ...gap })),
  );
  await sql`
    insert into sender_numbers as stored
    select ${id}, * from unnest(${integerArray([...tally.marks.keys()])}, ${textArray([...tally.marks.values()])})
    on conflict (sender, sequence) do update set mark = excluded.mark where stored.mark <> excluded.mark`.execute(tx);
}

export const sendersProjection: Projection = {
  name: 'senders',
  version: 1,
  streams: [senderStream('')],

  async create(tx) {
    for (const statement of TABLES) await sql.raw(statement).execute(tx);
  },

  async apply(tx, events) {
    for (const [id, own] of groupBy(events, ({ stream }) => senderOfStream(stream) ?? ''))
      await applySender(tx, id, own);
  },
};
