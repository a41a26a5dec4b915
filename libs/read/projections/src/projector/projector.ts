import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'es-toolkit';
import { liesWithin, ProbativeError, type Cursor } from '#lib/domain/events';
import { READS_STREAM } from '#lib/domain/policy';
import type { Database } from '#lib/write/ledger';
import type { Projection } from '../projection.js';
import type { Following } from './follower.js';
import { copiesOf, headWithout, readProgress, type Progress } from './progress.js';
import { beginNeededRebuilds, beginRebuild } from './rebuild.js';
import { createReader, grantViews, PROGRESS_VIEW } from './views.js';

const [FIRST_POLL_MS, LAST_POLL_MS] = [2, 100];
const [SHORT_PAUSE_MS, LONGEST_RUN_MS] = [500, 10_000];

export interface Rebuilt {
  projections: string[];
  events: number;
}

export interface ProjectorOptions {
  /** How long a reader waits for the projections. */
  waitMs: number;
  startFollower: () => Following;
}

/** Builds the read models, and tells readers when they are current. */
export class Projector {
  private follower?: Following;
  private closing = false;
  private nextPauseAt = 0;

  constructor(
    private readonly db: Database,
    private readonly projections: Projection[],
    private readonly options: ProjectorOptions,
  ) {}

  /** Call it at start-up. It names the projections that followers must now build. */
  async prepare(): Promise<string[]> {
    const views = [PROGRESS_VIEW, ...this.projections.flatMap((projection) => Object.keys(projection.views ?? {}))];
    await createReader(this.db);
    await this.db.transaction().execute((tx) => grantViews(tx, views));
    return beginNeededRebuilds(this.db, this.projections);
  }

  /** From now on this process does the work too. Otherwise it only waits for one that does. */
  follow(): void {
    this.follower ??= this.options.startFollower();
  }

  /** Resolves once the read models hold all that was recorded before the call. Throws BEHIND if that takes too long. */
  caughtUp(timeoutMs = this.options.waitMs): Promise<void> {
    return this.reached(({ head }) => head, timeoutMs);
  }

  /** The same, but for the record of who read speech. No figure rests on it, and each page of a call adds to it. */
  figuresCaughtUp(): Promise<void> {
    return this.reached((progress) => headWithout(this.db, progress, READS_STREAM), this.options.waitMs);
  }

  private async reached(goalOf: (first: Progress) => Cursor | Promise<Cursor>, timeoutMs: number): Promise<void> {
    let target: Cursor | undefined;
    for await (const { progress, waitedMs } of this.watch()) {
      if (progress.isRefilling) {
        if (waitedMs < timeoutMs) continue;
        throw new ProbativeError('BEHIND', 'The database is being refilled from Kafka. Try again later.');
      }
      const goal = (target ??= await goalOf(progress));
      const behind = this.projections
        .map((projection) => ({ name: projection.name, ...copiesOf(progress, projection) }))
        .filter(({ live }) => !live || !liesWithin(goal, live.settled));
      const [first] = behind;
      if (!first) return;
      for (const { name, live, next } of behind) {
        const error = (live ?? next)?.error;
        if (error) throw new ProbativeError('UNAVAILABLE', `The read model "${name}" is stuck: ${error}`);
        if (!live && !next) throw replaced(name);
      }
      if (waitedMs < timeoutMs) continue;
      const state = first.live ? 'has not yet caught up with the ledger' : 'is being rebuilt';
      throw new ProbativeError('BEHIND', `The read model "${first.name}" ${state}. Try again shortly.`);
    }
  }

  /** How much of the ledger a read model holds whole, without waiting. Null until it is built. */
  async settled(name: string): Promise<Cursor | null> {
    const projection = this.projections.find((each) => each.name === name);
    return (projection && copiesOf(await readProgress(this.db), projection).live?.settled) ?? null;
  }

  async statuses(): Promise<{ name: string; eventsBehind: number; isStuck: boolean }[]> {
    const progress = await readProgress(this.db);
    return this.projections.map((projection) => {
      const { live, next } = copiesOf(progress, projection);
      const eventsBehind = sum(progress.head) - sum(live?.settled ?? []);
      return { name: projection.name, eventsBehind, isStuck: Boolean(live?.error ?? next?.error) };
    });
  }

  /**
   * Keeps a bulk sender from outrunning the read models. After a long pause it may run on for twice as long, or each
   * request would wait for a fold of its whole campaign. Its events are recorded even if the read models stay behind.
   */
  async pace(timeoutMs: number): Promise<void> {
    const began = Date.now();
    if (began < this.nextPauseAt) return;
    await this.caughtUp(timeoutMs).catch(() => undefined);
    const pauseMs = Date.now() - began;
    if (pauseMs > SHORT_PAUSE_MS) this.nextPauseAt = Date.now() + Math.min(2 * pauseMs, LONGEST_RUN_MS);
  }

  /** Resolves once every read model has been built again and swapped in. */
  async rebuild(): Promise<Rebuilt> {
    for (const projection of this.projections) await beginRebuild(this.db, projection);
    for await (const { progress } of this.watch()) {
      const copies = this.projections.flatMap((projection) => copiesOf(progress, projection).next ?? []);
      if (copies.length === 0)
        return { projections: this.projections.map(({ name }) => name), events: sum(progress.head) };
      const stuck = copies.find(({ error }) => error);
      if (stuck) throw new ProbativeError('CONFLICT', `Cannot rebuild "${stuck.name}": ${stuck.error ?? ''}`);
      if (this.closing) break;
    }
    throw new ProbativeError('UNAVAILABLE', 'The server is stopping. The rebuild goes on when a server runs again.');
  }

  /** A request for a rebuild must not hold up a shutdown. */
  abandonRebuilds(): void {
    this.closing = true;
  }

  async stop(): Promise<void> {
    await this.follower?.stop();
  }

  /** Holds no connection between its reads. */
  private async *watch(): AsyncGenerator<{ progress: Progress; waitedMs: number }> {
    for (const started = Date.now(); ;) {
      yield { progress: await readProgress(this.db), waitedMs: Date.now() - started };
      this.follower?.wake();
      await sleep(Math.min(Math.max(FIRST_POLL_MS, (Date.now() - started) / 5), LAST_POLL_MS));
    }
  }
}

function replaced(name: string): ProbativeError {
  return new ProbativeError(
    'UNAVAILABLE',
    `A newer version of Probative built the read model "${name}". Upgrade this one.`,
  );
}
