import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { clamp, sum } from 'es-toolkit';
import type { Logger } from 'pino';
import { liesWithin, messageOf, printable } from '#lib/domain/events';
import { isTransient, type Database } from '#lib/write/ledger';
import type { Projection } from '../projection.js';
import { advance, isSettled } from './advance.js';
import { copiesOf, readProgress, saveError, type Copy, type Progress } from './progress.js';
import { swap } from './rebuild.js';

const POLL_MS = 100;
const LONGEST_REST_MS = 2000;
const RETRY_MS = 5000;
const STEP_EVENTS = 2000;

/** While a rebuild is in a round this small, the live copy stands still, or under steady writes it would stay ahead. */
const LAST_ROUND_EVENTS = 1000;

const isAboutToSwap = (next: Copy): boolean =>
  !next.error && !isSettled(next) && sum(next.goal) - sum(next.settled) <= LAST_ROUND_EVENTS;

export type Following = Pick<Follower, 'wake' | 'stop'>;

/** Keeps the projections up with the ledger. Any number may run: all that they know is in the database. */
export class Follower {
  private readonly retryAt = new Map<string, number>();
  private alarm = new AbortController();
  private stopped = false;
  private readonly running: Promise<void>;

  constructor(
    private readonly db: Database,
    private readonly projections: Projection[],
    private readonly logger: Pick<Logger, 'error'>,
  ) {
    this.running = this.run();
  }

  /** Someone is waiting. Otherwise events gather until the next poll, and share a round. */
  wake(): void {
    this.alarm.abort();
  }

  stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    return this.running;
  }

  private report(err: unknown): void {
    this.logger.error({ err }, 'A projection failed, and will be tried again');
  }

  private async run(): Promise<void> {
    for (let before = 0; !this.stopped;) {
      const { signal } = (this.alarm = new AbortController());
      const began = Date.now();
      const size = await this.round().catch((error: unknown) => {
        if (!isTransient(error)) this.report(error);
        return before;
      });
      const wasFull = size - before >= STEP_EVENTS;
      before = size;
      if (wasFull) continue;
      // A round of few events can cost as much as their campaign is large. Resting as long lets more share the next.
      const restMs = clamp(Date.now() - began, POLL_MS, LONGEST_REST_MS);
      await sleep(restMs, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Gives the ledger's size when it began. */
  private async round(): Promise<number> {
    const first = await readProgress(this.db);
    for (let progress = first; await this.stepEach(progress); progress = await readProgress(this.db)) await nextTurn();
    return sum(first.head);
  }

  /** The projections take turns, so a long backlog of one holds up no other. True while any is inside a round. */
  private async stepEach(progress: Progress): Promise<boolean> {
    let hasMore = false;
    for (const projection of this.projections) hasMore = (await this.step(projection, progress)) || hasMore;
    return hasMore;
  }

  private async step(projection: Projection, progress: Progress): Promise<boolean> {
    const { live, next } = copiesOf(progress, projection);
    let hasMore = false;
    if (live && !liesWithin(progress.head, live.settled) && !(next && isAboutToSwap(next))) {
      hasMore = await this.attempt(live, async () => {
        const copy = await advance(this.db, projection, 'live', STEP_EVENTS);
        return copy !== undefined && !isSettled(copy);
      });
    }
    if (!next) return hasMore;
    const isRebuilding = await this.attempt(next, async () => {
      const copy = await advance(this.db, projection, 'next', STEP_EVENTS);
      if (copy && isSettled(copy)) await swap(this.db, projection);
      return true;
    });
    return hasMore || isRebuilding;
  }

  /** A lasting failure is stored, so that waiters in every process can give its cause. */
  private async attempt(copy: Copy, step: () => Promise<boolean>): Promise<boolean> {
    const key = `${copy.name} ${copy.rebuilding}`;
    if (this.stopped || (copy.error && Date.now() < (this.retryAt.get(key) ?? 0))) return false;
    try {
      return await step();
    } catch (error) {
      if (isTransient(error)) return false;
      this.report(error);
      this.retryAt.set(key, Date.now() + RETRY_MS);
      await saveError(this.db, copy, printable(messageOf(error).slice(0, 500)));
      return false;
    }
  }
}
