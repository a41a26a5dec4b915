import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import type { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';
import { linkDraft, type Finding, type IssueLink, type StoredLink } from '#lib/domain/findings';
import { admit } from '#lib/write/intake';
import type { Database, EventLog } from '#lib/write/ledger';
import { readIssueLinks, type Projector } from '#lib/read/projections';
import type { FindingStore } from '#lib/read/queries';
import type { Routing, TrackerEntry } from '../routing.js';
import type { Tracker } from '../tracker.js';
import { SyncSnapshot } from './snapshot.js';
import { guarded } from './guarded.js';
import { withLease } from './lease.js';
import { Notes } from './notes.js';
import { runRound, type Schedule } from './round.js';
import type { Step } from './step.js';

export const RECORD_TIMEOUT_MS = 15_000;
export const SUBMITTER = 'probative';

export interface SyncParts {
  db: Database;
  log: EventLog;
  logger: Logger;
  config: Config;
  routing: Routing;
  projector: Projector;
  findings: FindingStore;
}

/** What the worker, a manual sync and the API share: the trackers, and one round at one of them. */
export class TrackerSync {
  readonly startedAt = new Date().toISOString();
  private readonly stopping = new AbortController();
  private readonly adapters = new Map<string, Tracker>();

  constructor(readonly parts: SyncParts) {
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  /** Abandons the requests under way. Each was recorded as pending, so the next sync recovers it. */
  stop(): void {
    this.stopping.abort(new ProbativeError('UNAVAILABLE', 'The server is stopping. Sync again later.'));
  }

  async snapshot(findings?: readonly Finding[]): Promise<SyncSnapshot> {
    const { db, routing, config, projector } = this.parts;
    await projector.caughtUp();
    const [links, notes] = [await readIssueLinks(db), await Notes.read(db)];
    return new SyncSnapshot(findings ?? (await this.parts.findings.list()), links, notes, routing, config.publicUrl);
  }

  /** Throws if the tracker's secret is not set. */
  adapterOf(entry: TrackerEntry): Tracker {
    const adapter = this.adapters.get(entry.name) ?? entry.connect(this.signal);
    this.adapters.set(entry.name, adapter);
    return adapter;
  }

  /** Does nothing while another round holds the tracker. */
  round(entry: TrackerEntry, schedule: Schedule, report: (step: Step) => void): Promise<void> {
    const { db, config, logger } = this.parts;
    const { name, settleMs, timeoutMs } = entry;
    const adapter = this.adapterOf(entry);
    return withLease(db, name, 2 * timeoutMs, async (assertHeld) => {
      // Read under the lease, so that no round acts on older findings than the one before it.
      const snapshot = await this.snapshot();
      const context = {
        name,
        settleMs,
        snapshot,
        tracker: guarded(adapter, assertHeld, this.signal),
        record: (fingerprint: string, link: IssueLink) => this.record(fingerprint, link, snapshot),
        report(step: Step) {
          const { fingerprint, action, key, reason, outcome } = step;
          logger[outcome === 'FAILED' ? 'warn' : 'info']({ tracker: name, fingerprint, action, key, reason }, 'Sync');
          report(step);
        },
      };
      await runRound(context, schedule, config.syncIntervalMs);
    });
  }

  private async record(fingerprint: string, link: IssueLink, snapshot: SyncSnapshot): Promise<StoredLink> {
    const previous = snapshot.links.get(fingerprint);
    const [version, revision] = [randomUUID(), (previous?.revision ?? 0) + 1];
    const draft = linkDraft(fingerprint, link, previous?.version ?? null, version);
    const outcomes = await this.parts.log.append(admit([draft], SUBMITTER), {
      wait: true,
      timeoutMs: RECORD_TIMEOUT_MS,
    });
    // A duplicate can only be this very event, which the log was sent twice.
    if (outcomes?.[0]?.status === 'accepted' || outcomes?.[0]?.status === 'duplicate')
      return { ...link, version, revision };
    const cause = outcomes ? 'Another process changed' : 'The projectors have not yet recorded';
    throw new ProbativeError('UNAVAILABLE', `${cause} the link of finding ${fingerprint}. Syncing again is safe.`);
  }
}
