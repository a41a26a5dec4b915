import { sql } from 'kysely';
import { occurrenceInSession, type Occurrence, type Problem, type SessionOccurrence } from '#lib/domain/findings';
import { keyset, type Database, type Seek } from '#lib/write/ledger';

/** An occurrence's time and its campaign or session. */
export type OccurrenceKey = [at: string, id: string];

const parse = ({ occurrence }: { occurrence: string }): SessionOccurrence =>
  JSON.parse(occurrence) as SessionOccurrence;

/** Three index probes for each problem, however many sessions show it. */
export async function sessionProblems(db: Database): Promise<Problem[]> {
  const { rows } = await sql<{ count: number; occurrence: string; first_at: string; received_at: string }>`
    select p.count, latest.occurrence, (
      select min(at) from read_models.session_occurrences where fingerprint = p.fingerprint) as first_at, (
      select max(received_at) from read_models.session_occurrences where fingerprint = p.fingerprint) as received_at
    from read_models.session_problems p cross join lateral (
      select occurrence from read_models.session_occurrences where fingerprint = p.fingerprint
      order by at desc, session_id desc limit 1) latest`.execute(db);
  return rows.map((row) => {
    const latest = parse(row);
    return {
      fingerprint: latest.fingerprint,
      rule: latest.rule,
      subject: latest.subject,
      source: 'SESSIONS',
      status: 'OPEN',
      occurrenceCount: row.count,
      firstSeenAt: row.first_at,
      latest: occurrenceInSession(latest),
      resolvedIn: null,
      evidenceReceivedAt: null,
      latestReceivedAt: row.received_at,
    };
  });
}

/** Newest first. */
export async function occurrencesInSessions(
  db: Database,
  fingerprint: string,
  seek: Seek<OccurrenceKey>,
): Promise<Occurrence[]> {
  const { rows } = await sql<{ occurrence: string }>`
    select occurrence from read_models.session_occurrences
    where fingerprint = ${fingerprint} and ${keyset(['at', 'session_id'], 'desc', seek)}`.execute(db);
  return rows.map(parse).map(occurrenceInSession);
}
