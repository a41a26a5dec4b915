import { ProbativeError } from '#lib/domain/events';
import { intendedLink, leftLink, planOf } from '#lib/domain/findings';
import type { TrackerEntry } from '../routing.js';
import { Announcer } from './announcer.js';
import { holdsIssue, type SyncSnapshot, type SyncItem } from './snapshot.js';
import { shownOf } from './content.js';
import { trackerSubject, type Failure } from './notes.js';
import { dueItems, type Schedule } from './round.js';
import { stepOf, type Step } from './step.js';
import type { TrackerSync } from './tracker-sync.js';

const BUSY_WAIT_MS = 250;
const LONGEST_WAIT_MS = 90_000;
const MAX_RATE_LIMITS = 3;
const UNSTORED = { version: '', revision: 0 };

export interface SyncReport {
  startedAt: string;
  steps: Step[];
  /** Null when the sync is over. Otherwise the wait before it is to be continued. */
  resumeInMs: number | null;
}

const isCapped = (item: SyncItem): boolean =>
  item.plan.action === 'NONE' && planOf({ ...item, room: true }).action === 'CREATE';

function assertRouted({ parts }: TrackerSync): void {
  if (parts.routing.routes.length > 0) return;
  throw new ProbativeError(
    'BAD_INPUT',
    'No route is set, so there is nothing to sync. Give the server PROBATIVE_TRACKERS_FILE; see docs/findings.md#issue-trackers.',
  );
}

function unknownTrackerStep(sync: TrackerSync, item: SyncItem): Step[] {
  const { tracker, plan, link } = item;
  if (tracker === null || sync.parts.routing.trackers.has(tracker)) return [];
  if (plan.action === 'NONE' && !link?.pending) return [];
  return [stepOf(item, { ...plan, reason: unknownTrackerReason(tracker) }, 'FAILED')];
}

export const unknownTrackerReason = (tracker: string): string =>
  `Its issue is in the tracker ${tracker}, which this server's PROBATIVE_TRACKERS_FILE does not name.`;

/** What a sync would do, going by the ledger. No tracker is asked, and nothing is stored. */
export async function planSync(sync: TrackerSync): Promise<SyncReport> {
  assertRouted(sync);
  const snapshot = await sync.snapshot();
  const stepsOf = (fingerprint: string): Step[] => {
    const item = snapshot.itemOf(fingerprint);
    const { plan, link, route, content, finding } = item;
    const unknownTracker = unknownTrackerStep(sync, item);
    if (unknownTracker.length > 0) return unknownTracker;
    if (plan.action === 'NONE') return isCapped(item) ? [stepOf(item, plan, 'HELD')] : [];
    const step = stepOf(item, plan, 'PLANNED');
    if (plan.action === 'CREATE' && route) {
      snapshot.links.set(fingerprint, { ...intendedLink(route, shownOf(content, finding), link), ...UNSTORED });
    }
    if (plan.action !== 'MOVE' || !link) return [step];
    snapshot.links.set(fingerprint, { ...leftLink({ ...link, state: 'CLOSED' }), ...UNSTORED });
    return [step, ...stepsOf(fingerprint)];
  };
  const calls = await Promise.all(Announcer.allOf(sync).map((announcer) => announcer.plan()));
  const steps = [...snapshot.fingerprints().flatMap(stepsOf), ...calls.flat()];
  return { startedAt: new Date().toISOString(), steps, resumeInMs: null };
}

/** A manual sync that began at `start` ignores back-off, but respects rate limits. */
const blocks = (failure: Failure, start: number): boolean =>
  failure.rateLimited ? failure.retryAt > Date.now() : failure.at > start;

function blockingFailure(tracker: string, { notes }: SyncSnapshot, start: number): Failure | null {
  const { failure } = notes.of(trackerSubject(tracker));
  return failure && blocks(failure, start) ? failure : null;
}

/** Syncs each finding once, without delay. */
const manualSchedule = (start: number): Schedule => ({
  mayAsk: (tracker, snapshot) => blockingFailure(tracker, snapshot, start) === null,
  isDue: ({ fingerprint, plan, link }, { notes }) =>
    (plan.action !== 'NONE' || holdsIssue(link)) && (notes.of(fingerprint).syncedAt ?? 0) <= start,
  mayWrite: () => true,
  hasGivenUp: () => false,
});

/** One round at every tracker, side by side. To continue a sync, pass the `startedAt` of its first report. */
export async function runSync(sync: TrackerSync, startedAt = new Date().toISOString()): Promise<SyncReport> {
  assertRouted(sync);
  const start = Date.parse(startedAt);
  const schedule = manualSchedule(start);
  const entries = [...sync.parts.routing.trackers.values()];
  entries.forEach((entry) => sync.adapterOf(entry));

  const steps: Step[] = [];
  const report = (step: Step): void => {
    if (step.outcome === 'DONE') steps.push(step);
  };
  await sync.parts.projector.caughtUp();
  const announcing = Announcer.allOf(sync).map((each) => each.round((failure) => blocks(failure, start), report));
  const rounds = await Promise.allSettled([
    ...entries.map((entry) => sync.round(entry, schedule, report)),
    ...announcing,
  ]);
  for (const round of rounds) if (round.status === 'rejected') throw round.reason;
  const ends = await Promise.all(announcing);

  const snapshot = await sync.snapshot();
  const waitFor = ({ name }: TrackerEntry): number[] => {
    if (dueItems(snapshot, name, schedule).length === 0) return [];
    const failure = blockingFailure(name, snapshot, start);
    if (!failure) return [BUSY_WAIT_MS];
    const waitMs = Math.max(failure.retryAt - Date.now(), 0);
    return failure.rateLimited && failure.count < MAX_RATE_LIMITS && waitMs <= LONGEST_WAIT_MS ? [waitMs] : [];
  };
  const waits = [...entries.flatMap(waitFor), ...(ends.includes('UNFINISHED') ? [BUSY_WAIT_MS] : [])];
  if (waits.length > 0) return { startedAt, steps, resumeInMs: Math.ceil(Math.min(...waits)) };

  // Failures come from the notes, to include those that the worker met during this sync.
  const leftOver = (item: SyncItem): Step[] => {
    const own = snapshot.notes.of(item.fingerprint).failure;
    const untried = item.tracker !== null && schedule.isDue(item, snapshot);
    const failure = untried
      ? snapshot.notes.of(trackerSubject(item.tracker ?? '')).failure
      : own && own.at > start && own;
    if (failure) return [stepOf(item, { action: item.plan.action, reason: failure.message }, 'FAILED')];
    return isCapped(item) ? [stepOf(item, item.plan, 'HELD')] : unknownTrackerStep(sync, item);
  };
  const unannounced = ends.filter((end) => typeof end !== 'string');
  return { startedAt, steps: [...steps, ...snapshot.items().flatMap(leftOver), ...unannounced], resumeInMs: null };
}
