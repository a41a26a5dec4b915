import { randomUUID } from 'node:crypto';
import { messageOf, ProbativeError, type LedgerEvent } from '#lib/domain/events';
import { readDrafts } from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import type { EventLog } from '#lib/write/ledger';

/** What one answer is about to give of speech. */
export class Reading {
  private readonly streams = new Set<string>();

  constructor(private readonly log: EventLog) {}

  add(events: Iterable<Pick<LedgerEvent, 'stream'>>): void {
    for (const { stream } of events) this.streams.add(stream);
  }

  /** If this fails, the answer must not be sent. */
  async record(reader: string, route: string): Promise<void> {
    if (this.streams.size === 0) return;
    const drafts = readDrafts(randomUUID(), route, [...this.streams]);
    await this.log.append(admit(drafts, reader), { wait: false }).catch((cause: unknown) => {
      const why = cause instanceof ProbativeError ? ` ${messageOf(cause)}` : '';
      throw new ProbativeError('UNAVAILABLE', `The read could not be recorded, so no speech is given.${why}`, {
        cause,
      });
    });
  }
}
