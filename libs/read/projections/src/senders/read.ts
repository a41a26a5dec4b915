import { sql } from 'kysely';
import { compareText } from '#lib/domain/events';
import type { Lapse } from '#lib/domain/findings';
import {
  LISTED_NUMBERS,
  REUSED,
  senderAccount,
  type NumberRange,
  type Sender,
  type SenderAccount,
} from '#lib/domain/senders';
import type { Database } from '#lib/write/ledger';

/** So that the record of an export stays within any limit on a record. */
const SENDERS_IN_AN_EXPORT = 50;

export interface SenderPage {
  /** Only those after this id. */
  after?: string | null;
  id?: string | null;
  limit: number;
  troubledFirst?: boolean;
}

export async function readSenders(db: Database, { after, id, limit, troubledFirst }: SenderPage): Promise<Sender[]> {
  const { rows } = await sql<Sender>`
    select * from read_models.senders where id > ${after ?? ''} and ${id == null ? sql`true` : sql`id = ${id}`}
    order by ${troubledFirst ? sql`highest - received desc, "reusedCount" desc, id` : sql`id`} limit ${limit}`.execute(
    db,
  );
  return rows;
}

/** Gaps that adjoin are given as one. */
export async function readGaps(db: Database, sender: string, after: number, limit: number): Promise<NumberRange[]> {
  const { rows } = await sql<NumberRange>`
    select lower(gap) as "from", upper(gap) - 1 as "to" from unnest((
      select range_agg(int8range("from", "to", '[]')) from read_models.sender_gaps
      where sender = ${sender} and "to" > ${after} and "filledAt" is null)) as gap
    order by 1 limit ${limit}`.execute(db);
  return rows;
}

export async function readReused(db: Database, sender: string, after: number, limit: number): Promise<number[]> {
  const { rows } = await sql<{ sequence: number }>`
    select sequence from read_models.sender_numbers
    where sender = ${sender} and sequence > ${after} and mark = ${sql.lit(REUSED)} order by sequence limit ${limit}`.execute(
    db,
  );
  return rows.map(({ sequence }) => sequence);
}

/** What an export states: those with the most missing, by id. */
export async function senderAccounts(db: Database): Promise<SenderAccount[]> {
  const accounts: SenderAccount[] = [];
  for (const sender of await readSenders(db, { limit: SENDERS_IN_AN_EXPORT, troubledFirst: true })) {
    const missing = await readGaps(db, sender.id, 0, LISTED_NUMBERS);
    accounts.push(senderAccount(sender, missing, await readReused(db, sender.id, 0, LISTED_NUMBERS)));
  }
  return accounts.sort((a, b) => compareText(a.id, b.id));
}

/** The gaps that were open for long, or have been since before `cutoff`. Oldest first. */
export async function readLapses(db: Database, cutoff: string): Promise<Lapse[]> {
  const { rows } = await sql<Lapse>`
    select sender, "eventId", since, min("from") as "from", max("to") as "to", sum("to" - "from" + 1)::bigint as count,
      coalesce(sum("to" - "from" + 1) filter (where "filledAt" is null), 0)::bigint as missing, max("filledAt") as "filledAt"
    from read_models.sender_gaps where since <= ${cutoff} or "filledAt" is not null
    group by sender, "eventId", since order by since, "eventId"`.execute(db);
  return rows;
}
