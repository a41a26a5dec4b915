import { sql, type RawBuilder } from 'kysely';
import { sessionStream } from '#lib/domain/events';
import type { SpeechRead } from '#lib/domain/policy';
import { countRows, keyset, type Database, type Seek } from '#lib/write/ledger';
import { canMatch } from './filters.js';

const SESSIONS_AT_ONCE = 250;

const readsOf = (sessionId: string): RawBuilder<unknown> =>
  sql`read_models.speech_reads where ${canMatch(sessionId) ? sql`stream = ${sessionStream(sessionId)}` : sql`false`}`;

export class PrivacyStore {
  constructor(private readonly db: Database) {}

  /** The sessions that still hold speech and have had no event since a time, oldest first. */
  async *silentSince(time: string): AsyncGenerator<string[]> {
    for (let after = { at: '-infinity', id: '' }; ;) {
      const { rows } = await sql<typeof after>`
        select last_received_at::text as at, id from read_models.sessions
        where not erased and last_received_at < ${time} and (last_received_at, id) > (${after.at}::timestamptz, ${after.id})
        order by last_received_at, id limit ${SESSIONS_AT_ONCE}`.execute(this.db);
      const last = rows.at(-1);
      if (!last) return;
      yield rows.map(({ id }) => id);
      after = last;
    }
  }

  /** Oldest first. A key is a time and an event's id. */
  async reads(sessionId: string, seek: Seek<[string, string]>): Promise<SpeechRead[]> {
    const { rows } = await sql<SpeechRead>`
      select event_id as "eventId", reader, at, route
      from ${readsOf(sessionId)} and ${keyset(['at', 'event_id'], 'asc', seek)}`.execute(this.db);
    return rows;
  }

  countReads(sessionId: string): Promise<number> {
    return countRows(this.db, readsOf(sessionId));
  }
}
