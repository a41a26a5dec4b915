import { sql } from 'kysely';
import type { NoticeProgress } from '#lib/domain/findings';
import type { Database } from '#lib/write/ledger';

const LONGEST_BACK_OFF_MS = 3_600_000;

export interface Failure {
  message: string;
  at: number;
  /** Consecutive failures. */
  count: number;
  retryAt: number;
  /** The tracker itself asked for the wait, so a manual sync waits too. */
  rateLimited: boolean;
  /** Set if the tracker rejected the request itself: which one, and how many times in a row. */
  rejected?: { request: string; times: number };
}

/** The outcome of the last create request. If none is noted, one may have been sent just before a crash. */
export interface Attempt {
  intent: string;
  refused: boolean;
  /** If the tracker still does not list the issue at this time, the create failed and is sent again. */
  settlesAt: number;
}

/** Operational state of a finding, a tracker or a route. Times are in milliseconds. */
export interface Note {
  failure?: Failure;
  attempt?: Attempt;
  /** When the issue was last read back, or that was tried. */
  visitedAt?: number;
  /** When it was last synced with writes allowed. */
  syncedAt?: number;
  /** Of a route that announces calls. It moves with each message, and the ledger's copy follows. */
  progress?: NoticeProgress;
  /** Whether a call has been announced since the ledger's copy. */
  isUnrecorded?: boolean;
}

export const trackerSubject = (name: string): string => `tracker/${name}`;
export const routeSubject = (name: string): string => `route/${name}`;

export function nextFailure(last: Failure | undefined, message: string, firstMs: number, askedMs?: number): Failure {
  const [at, count] = [Date.now(), (last?.count ?? 0) + 1];
  const waitMs = askedMs ?? Math.min(firstMs * 2 ** (count - 1), LONGEST_BACK_OFF_MS);
  return { message, at, count, retryAt: at + waitMs, rateLimited: askedMs !== undefined };
}

/** Notes by fingerprint, `trackerSubject` or `routeSubject`. Only the holder of the tracker's or the route's lease changes them. */
export class Notes {
  private constructor(
    private readonly db: Database,
    private readonly notes: Map<string, Note>,
  ) {}

  static async read(db: Database, only?: string): Promise<Notes> {
    const { rows } = await sql<{ subject: string; note: string }>`
      select subject, note from tracker_notes where ${only === undefined ? sql`true` : sql`subject = ${only}`}`.execute(
      db,
    );
    return new Notes(db, new Map(rows.map(({ subject, note }) => [subject, JSON.parse(note) as Note])));
  }

  of(subject: string): Note {
    return this.notes.get(subject) ?? {};
  }

  async change(subject: string, changes: Note): Promise<void> {
    const note = { ...this.of(subject), ...changes };
    if (JSON.stringify(note) === JSON.stringify(this.of(subject))) return;
    await sql`
      insert into tracker_notes values (${subject}, ${JSON.stringify(note)})
      on conflict (subject) do update set note = excluded.note`.execute(this.db);
    this.notes.set(subject, note);
  }
}
