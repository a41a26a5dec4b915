import { uniq } from 'es-toolkit';
import { countOf, liesWithin, type Cursor } from '#lib/domain/events';
import {
  callNoticeOf,
  progressChain,
  progressDraft,
  progressOf,
  type CallNotice,
  type NoticeProgress,
  type Route,
} from '#lib/domain/findings';
import { admit } from '#lib/write/intake';
import { Ledger } from '#lib/write/ledger';
import type { TrackerEntry } from '../routing.js';
import { TrackerError, type Tracker } from '../tracker.js';
import { consoleUrl } from './content.js';
import { guarded } from './guarded.js';
import { withLease } from './lease.js';
import { nextFailure, Notes, routeSubject, type Failure } from './notes.js';
import { ROUND_MS } from './round.js';
import type { Step } from './step.js';
import { RECORD_TIMEOUT_MS, SUBMITTER, type TrackerSync } from './tracker-sync.js';

/** Far shorter than an issue's back-off, since these messages are meant to be prompt. */
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [1000, 60_000];
const MAX_PLANNED = 100;

/** A call to announce, or none, and the cursor that holds once that is done. */
interface Advance {
  notice: CallNotice | null;
  cursor: Cursor;
}

interface State {
  notes: Notes;
  progress: NoticeProgress;
  /** What the read model holds whole. */
  goal: Cursor;
  failure: Failure | undefined;
  isRecordDue: boolean;
}

/** How a round ended: with nothing left, with more to send or its lease taken, or at a call that could not be sent. */
export type RoundEnd = 'DONE' | 'UNFINISHED' | Step;

/** Sends one route's message for each violating call. It follows the ledger's cursor, so no late call is stepped over. */
export class Announcer {
  private readonly subject: string;

  constructor(
    private readonly sync: TrackerSync,
    private readonly route: Route,
    private readonly entry: TrackerEntry,
  ) {
    this.subject = routeSubject(route.name);
  }

  static allOf(sync: TrackerSync): Announcer[] {
    const { routes, trackers } = sync.parts.routing;
    return routes.flatMap((route) => {
      const entry = trackers.get(route.tracker);
      return route.announceCalls && entry ? [new Announcer(sync, route, entry)] : [];
    });
  }

  /** What a round would send. Nothing is stored. */
  async plan(): Promise<Step[]> {
    const state = await this.read();
    const listed: CallNotice[] = [];
    let count = 0;
    for await (const { notice } of state ? this.advances(state) : [])
      if (notice && ++count <= MAX_PLANNED) listed.push(notice);
    const more = count > MAX_PLANNED ? ` After it come ${countOf(count - MAX_PLANNED, 'more call')}.` : '';
    return listed.map((notice, i) =>
      this.stepOf(notice, 'PLANNED', i === MAX_PLANNED - 1 ? this.reason + more : this.reason),
    );
  }

  /** The worker's round. While the ledger stands still or the endpoint is backed off from, it only reads. */
  async roundIfDue(): Promise<void> {
    const isWaiting = ({ retryAt }: Failure): boolean => retryAt > Date.now();
    const state = await this.read();
    if (!state) return;
    const isIdle = state.failure ? isWaiting(state.failure) : liesWithin(state.goal, state.progress.cursor);
    if (!isIdle || state.isRecordDue) await this.round(isWaiting, () => undefined);
  }

  /** It has a lease of its own, so that neither it nor the tracker's issues wait for the other. */
  async round(mustWait: (failure: Failure) => boolean, report: (step: Step) => void): Promise<RoundEnd> {
    const { db, log } = this.sync.parts;
    const adapter = this.sync.adapterOf(this.entry);
    let end: RoundEnd = 'UNFINISHED';
    await withLease(db, this.subject, 2 * this.entry.timeoutMs, async (assertHeld) => {
      const state = await this.read();
      if (!state) return;
      const { notes, progress, failure, isRecordDue } = state;
      await notes.change(this.subject, { progress });
      const tracker = guarded(adapter, assertHeld, this.sync.signal);
      end = await this.send(state, tracker, failure && mustWait(failure) ? failure : null, report);
      if (!isRecordDue) return;
      const draft = progressDraft(this.route.name, notes.of(this.subject).progress ?? progress);
      await log.append(admit([draft], SUBMITTER), { wait: true, timeoutMs: RECORD_TIMEOUT_MS });
      await notes.change(this.subject, { isUnrecorded: false });
    });
    return end;
  }

  private async send(
    state: State,
    tracker: Tracker,
    blocking: Failure | null,
    report: (step: Step) => void,
  ): Promise<RoundEnd> {
    const { notes, progress } = state;
    const endsAt = Date.now() + ROUND_MS;
    for await (const { notice, cursor } of this.advances(state)) {
      if (notice) {
        const failure = blocking ?? (await this.announce(tracker, notice, notes));
        if (failure) return this.stepOf(notice, 'FAILED', failure.message);
        report(this.stepOf(notice, 'DONE', this.reason));
      }
      await notes.change(this.subject, {
        progress: { ...progress, cursor },
        ...(notice && { isUnrecorded: true, failure: undefined }),
      });
      if (Date.now() > endsAt || this.sync.signal.aborted) return 'UNFINISHED';
    }
    // The call that failed may have been retracted since.
    if (!blocking) await notes.change(this.subject, { failure: undefined });
    return 'DONE';
  }

  /** No failure passes a call over, a rejection neither: the receiver may only have to learn this type of message. */
  private async announce(tracker: Tracker, notice: CallNotice, notes: Notes): Promise<Failure | null> {
    const { config, logger } = this.sync.parts;
    const path = `/session?id=${encodeURIComponent(notice.sessionId)}`;
    const url = config.publicUrl ? consoleUrl(config.publicUrl, path) : null;
    try {
      if (!tracker.announce) throw new Error(`The tracker ${this.entry.name} cannot announce calls.`);
      await tracker.announce(this.route.to, { ...notice, url });
      return null;
    } catch (error) {
      if (!(error instanceof TrackerError)) throw error;
      const failure = nextFailure(notes.of(this.subject).failure, error.message, FIRST_RETRY_MS, error.retryAfterMs);
      if (!failure.rateLimited) failure.retryAt = Math.min(failure.retryAt, failure.at + LONGEST_RETRY_MS);
      logger.warn(
        { route: this.route.name, reason: error.message },
        'A call was not announced, and will be tried again',
      );
      await notes.change(this.subject, { failure });
      return failure;
    }
  }

  private async *advances({ progress, goal }: State): AsyncGenerator<Advance> {
    const start = this.route.start ?? progress.since;
    for (let from = progress.cursor; !liesWithin(goal, from);) {
      const { calls, end } = await this.sync.parts.findings.violatingCalls({ from, to: goal, start });
      for (const call of calls) {
        from = from.with(call.shard, call.position + 1);
        const notice = callNoticeOf(call, this.route, start);
        if (notice) yield { notice, cursor: from };
      }
      yield { notice: null, cursor: (from = end) };
    }
  }

  /** Null while the read model is first built, or the database is still being filled from the topic. */
  private async read(): Promise<State | null> {
    const { db, log, projector, config } = this.sync.parts;
    const notes = await Notes.read(db, this.subject);
    const { progress: noted, isUnrecorded = false, failure } = notes.of(this.subject);
    if (!noted && (await log.catchUp()) > 0) return null;
    const goal = await projector.settled('sessions');
    if (!goal) return null;
    const { last } = await new Ledger(db).chainPlace({ ...progressChain(this.route.name), identity: '' });
    const recorded = last && progressOf(last);
    // The ledger's copy is ahead only in a database that was restored or filled again.
    const cursor = goal.map((_, shard) => Math.max(noted?.cursor[shard] ?? 0, recorded?.cursor[shard] ?? 0));
    const since = (recorded ?? noted)?.since ?? this.sync.startedAt;
    const isRecordDue = !last || (isUnrecorded && Date.now() - Date.parse(last.receivedAt) >= config.syncIntervalMs);
    return { notes, progress: { since, cursor }, goal, failure, isRecordDue };
  }

  private get reason(): string {
    return `The route ${this.route.name} announces each violating call.`;
  }

  private stepOf({ sessionId, violations }: CallNotice, outcome: Step['outcome'], reason: string): Step {
    const title = `Call ${sessionId} violates ${uniq(violations.map(({ control }) => control)).join(', ')}`;
    const { fingerprint } = violations[0].finding;
    return { fingerprint, title, action: 'ANNOUNCE', outcome, reason, tracker: this.entry.name, key: null, url: null };
  }
}
