import { uniq } from 'es-toolkit';
import { sql } from 'kysely';
import {
  chunksOf,
  isName,
  listOf,
  ProbativeError,
  sessionOfStream,
  sessionStream,
  type LedgerEvent,
} from '#lib/domain/events';
import { SUBJECT } from '#lib/domain/policy';
import type { Ledger } from '#lib/write/ledger';

const STREAMS_AT_ONCE = 50;

export async function sessionsOfSubject({ db }: Ledger, digest: string): Promise<string[]> {
  const { rows } = await sql<{ stream: string }>`
    select stream from ledger_events where type = ${sql.lit(SUBJECT)} and identity = ${digest} order by stream`.execute(
    db,
  );
  if (rows.length > 0) return rows.flatMap(({ stream }) => sessionOfStream(stream) ?? []);
  // The reference is left out, since messages are logged.
  throw new ProbativeError('NOT_FOUND', 'No call was sent with this subject_ref. Letter case counts.');
}

/** The sessions' streams, a few at a time. It ends with a refusal if any is unknown. */
export async function* sessionStreams(
  ledger: Ledger,
  ids: string[],
): AsyncGenerator<{ id: string; events: LedgerEvent[] }[]> {
  const unknown: string[] = [];
  for (const chunk of chunksOf(uniq(ids), STREAMS_AT_ONCE)) {
    const streams = await ledger.readStreams(chunk.filter(isName).map((id) => ({ stream: sessionStream(id) })));
    unknown.push(...chunk.filter((id) => !streams.has(sessionStream(id))));
    yield chunk.flatMap((id) => {
      const events = streams.get(sessionStream(id));
      return events ? [{ id, events }] : [];
    });
  }
  if (unknown.length > 0) throw new ProbativeError('NOT_FOUND', `There is no session ${listOf(unknown)}.`);
}
