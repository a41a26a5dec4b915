import { Rejected, TrackerError } from '../tracker.js';
import type { SyncSnapshot, SyncItem } from './snapshot.js';
import { nextFailure, trackerSubject } from './notes.js';
import { nextRejection } from './rejection.js';
import { stepOf } from './step.js';
import { UnconfirmedCreate, IssueSync, type RoundContext } from './issue-sync.js';

/** A round ends after this long, so that its findings are fresh and no HTTP request waits for minutes. */
export const ROUND_MS = 20_000;

/** Which findings a round syncs. A manual sync and the worker differ only in this. */
export interface Schedule {
  mayAsk: (tracker: string, snapshot: SyncSnapshot) => boolean;
  isDue: (item: SyncItem, snapshot: SyncSnapshot) => boolean;
  mayWrite: (item: SyncItem) => boolean;
  /** Whether its write was rejected for good. The issue is then only read back. */
  hasGivenUp: (item: SyncItem, snapshot: SyncSnapshot) => boolean;
}

/** Findings that have failed go last, so that one bad finding does not block the rest. */
export function dueItems(snapshot: SyncSnapshot, tracker: string, schedule: Schedule): SyncItem[] {
  const failures = ({ fingerprint }: SyncItem): number => snapshot.notes.of(fingerprint).failure?.count ?? 0;
  return snapshot
    .items()
    .filter((item) => item.tracker === tracker && schedule.isDue(item, snapshot))
    .sort((a, b) => failures(a) - failures(b));
}

/** Syncs one tracker's findings, until the time is up or the tracker itself fails. */
export async function runRound(context: RoundContext, schedule: Schedule, retryMs: number): Promise<void> {
  const { snapshot, name } = context;
  const { notes } = snapshot;
  const endsAt = Date.now() + ROUND_MS;
  for (const { fingerprint } of dueItems(snapshot, name, schedule)) {
    if (Date.now() > endsAt || !schedule.mayAsk(name, snapshot)) return;
    if (!schedule.isDue(snapshot.itemOf(fingerprint), snapshot)) continue;
    // A webhook cannot be read, so refreshing sends its last write again.
    let isWriting = !context.tracker.read;
    try {
      const issue = new IssueSync(context, fingerprint);
      if (!isWriting || !schedule.hasGivenUp(snapshot.itemOf(fingerprint), snapshot)) await issue.refresh();
      if (schedule.hasGivenUp(snapshot.itemOf(fingerprint), snapshot)) {
        await notes.change(fingerprint, { visitedAt: Date.now() });
        continue;
      }
      const mayWrite = schedule.mayWrite(snapshot.itemOf(fingerprint));
      isWriting = true;
      if (mayWrite) await issue.write();
      const visitedAt = Date.now();
      const isDone = mayWrite && snapshot.itemOf(fingerprint).tracker === name;
      await notes.change(fingerprint, { failure: undefined, visitedAt, syncedAt: isDone ? visitedAt : undefined });
      await notes.change(trackerSubject(name), { failure: undefined });
    } catch (error) {
      if (!(error instanceof TrackerError || error instanceof UnconfirmedCreate)) throw error;
      await noteFailure(context, snapshot.itemOf(fingerprint), error, retryMs, isWriting);
    }
  }
}

async function noteFailure(
  context: RoundContext,
  item: SyncItem,
  error: TrackerError | UnconfirmedCreate,
  retryMs: number,
  isWrite: boolean,
): Promise<void> {
  const { notes } = context.snapshot;
  const { message } = error;
  const last = notes.of(item.fingerprint).failure;
  if (error instanceof TrackerError && error.failure !== 'REFUSED') {
    const subject = trackerSubject(context.name);
    const askedMs = error.retryAfterMs;
    // A finding that fails again has its own back-off. If the tracker's grew too, it would hold up every new finding.
    const shared = last && askedMs === undefined ? undefined : notes.of(subject).failure;
    await notes.change(subject, { failure: nextFailure(shared, message, retryMs, askedMs) });
    if (askedMs !== undefined) return;
  }
  const failure = nextFailure(last, message, retryMs);
  if (isWrite && error instanceof Rejected) failure.rejected = nextRejection(item, last);
  if (error instanceof UnconfirmedCreate) failure.retryAt = error.until;
  await notes.change(item.fingerprint, { failure, visitedAt: failure.at, syncedAt: failure.at });
  context.report(stepOf(item, { action: item.plan.action, reason: message }, 'FAILED'));
}
