import { sql } from 'kysely';
import { sessionStream, type SpeechRead } from '#lib/domain/policy';
import type { Database } from '#lib/write/ledger';
import { canMatch } from './filters.js';

const SESSIONS_AT_ONCE = 250;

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

  /** Oldest first. `after` is a time and an event's id. */
  async reads(sessionId: string, after: [string, string] | null, limit: number): Promise<SpeechRead[]> {
    if (!canMatch(sessionId)) return [];
    const { rows } = await sql<SpeechRead>`
      select event_id as "eventId", reader, at, route from read_models.speech_reads
      where stream = ${sessionStream(sessionId)} and (at, event_id) > (${after?.[0] ?? ''}, ${after?.[1] ?? ''})
      order by at, event_id limit ${limit}`.execute(this.db);
    return rows;
  }
}
