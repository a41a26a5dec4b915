import { setTimeout as sleep } from 'node:timers/promises';
import { readyAt } from '#lib/domain/findings';
import type { TrackerEntry } from '../routing.js';
import { Announcer } from './announcer.js';
import { holdsIssue, type SyncSnapshot, type SyncItem } from './snapshot.js';
import { trackerSubject } from './notes.js';
import { isSetAside } from './rejection.js';
import { dueItems, type Schedule } from './round.js';
import type { TrackerSync } from './tracker-sync.js';

const ANNOUNCE_INTERVAL_MS = 1000;

/** Syncs for as long as the server runs. Each tracker has its own rounds, so one that hangs holds up no other. */
export class SyncWorker implements Schedule {
  private readonly rounds = new Map<string, Promise<unknown>>();
  private dueSince = new Map<string, number>();
  private readonly startedAt = Date.now();
  private running?: Promise<unknown>;

  constructor(private readonly sync: TrackerSync) {}

  start(): void {
    const { routes, trackers } = this.sync.parts.routing;
    if (routes.length === 0) return;
    for (const entry of trackers.values()) this.sync.adapterOf(entry);
    const { syncIntervalMs } = this.sync.parts.config;
    this.running = Promise.all([
      this.repeat(() => this.startRounds(), syncIntervalMs),
      ...Announcer.allOf(this.sync).map((announcer) =>
        this.repeat(() => announcer.roundIfDue(), Math.min(syncIntervalMs, ANNOUNCE_INTERVAL_MS)),
      ),
    ]);
  }

  async stop(): Promise<void> {
    this.sync.stop();
    await this.running;
    await Promise.all(this.rounds.values());
  }

  mayAsk(tracker: string, { notes }: SyncSnapshot): boolean {
    return (notes.of(trackerSubject(tracker)).failure?.retryAt ?? 0) <= Date.now();
  }

  isDue(item: SyncItem, snapshot: SyncSnapshot): boolean {
    const { failure, visitedAt = 0 } = snapshot.notes.of(item.fingerprint);
    const { link, plan } = item;
    const isUnread = Date.now() - visitedAt >= this.sync.parts.config.syncReadBackMs;
    if (this.hasGivenUp(item, snapshot)) return Boolean(link?.issue) && isUnread;
    if (failure && failure.retryAt > Date.now()) return false;
    if ((plan.action !== 'NONE' || link?.pending) && this.mayWrite(item)) return true;
    // An issue that the sync closed is read only before it would be reopened, or every one ever made would be polled.
    const isWatched = holdsIssue(link) && (link?.state === 'OPEN' || link?.closedByPerson === true || !!failure);
    return isWatched && (!!failure || isUnread);
  }

  /** A restart may have changed the settings, so it tries once more after each. */
  hasGivenUp(item: SyncItem, { notes }: SyncSnapshot): boolean {
    const { failure } = notes.of(item.fingerprint);
    return isSetAside(item, failure) && (failure?.at ?? 0) >= this.startedAt;
  }

  mayWrite(item: SyncItem): boolean {
    const dueSince = this.dueSince.get(item.fingerprint) ?? Date.now();
    return readyAt(item, item.plan, dueSince, this.sync.parts.config) <= Date.now();
  }

  private async repeat(work: () => Promise<void>, intervalMs: number): Promise<void> {
    const { signal } = this.sync;
    while (!signal.aborted) {
      await work().catch((error: unknown) => this.logFailure(error));
      await sleep(intervalMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async startRounds(): Promise<void> {
    const snapshot = await this.sync.snapshot();
    const due = snapshot.items().filter(({ plan }) => plan.action !== 'NONE');
    this.dueSince = new Map(due.map(({ fingerprint }) => [fingerprint, this.dueSince.get(fingerprint) ?? Date.now()]));
    for (const entry of this.sync.parts.routing.trackers.values()) {
      const { name } = entry;
      if (this.rounds.has(name) || !this.mayAsk(name, snapshot) || dueItems(snapshot, name, this).length === 0)
        continue;
      this.rounds.set(name, this.round(entry));
    }
  }

  private async round(entry: TrackerEntry): Promise<void> {
    const visited = new Set<string>();
    await this.sync
      .round(entry, this, ({ fingerprint }) => visited.add(fingerprint))
      .catch((error: unknown) => this.logFailure(error));
    // The next change to a finding gets a full wait of its own.
    for (const fingerprint of visited) this.dueSince.delete(fingerprint);
    this.rounds.delete(entry.name);
  }

  private logFailure(err: unknown): void {
    if (!this.sync.signal.aborted) this.sync.parts.logger.error({ err }, 'Sync failed, and will be tried again');
  }
}
