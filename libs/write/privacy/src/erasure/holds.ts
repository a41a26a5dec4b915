import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import { isErased, isName, listOf, ProbativeError } from '#lib/domain/events';
import { HOLD_PLACED, HOLD_RELEASED, holdsOf, PRIVACY_STREAM, privacyDraft, type Hold } from '#lib/domain/policy';
import type { EventLog, Ledger } from '#lib/write/ledger';
import { requireVault } from '../vault/open-vault.js';
import type { Vault } from '../vault/vault.js';
import { sessionsBeingErased } from './erasures.js';
import { appendInTurn, checkedReason, recorded, SESSIONS_AN_EVENT } from './privacy-stream.js';
import { sessionsOfSubject, sessionStreams } from './targets.js';

export interface HoldRequest {
  sessions?: string[] | null;
  subject?: string | null;
  actor?: string | null;
  reason: string;
}

export class Holds {
  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly vault: Vault | null,
  ) {}

  /** Oldest first, released ones too. */
  async list(): Promise<Hold[]> {
    const placed = await this.ledger.eventsOfType(PRIVACY_STREAM, HOLD_PLACED);
    return holdsOf(placed, await this.ledger.eventsOfType(PRIVACY_STREAM, HOLD_RELEASED));
  }

  /** Asking again gives the hold that stands, or one release would leave its twin behind. */
  async place(request: HoldRequest, submitter: string): Promise<Hold> {
    const { ledger, log } = this;
    const [sessions, actor, reason] = [
      uniq(request.sessions ?? []),
      request.actor ?? null,
      checkedReason(request.reason),
    ];
    if ([sessions.length > 0, request.subject != null, actor !== null].filter(Boolean).length !== 1)
      throw new ProbativeError('BAD_INPUT', 'A hold is on one of: sessions, a subject, or an actor.');
    if (sessions.length > SESSIONS_AN_EVENT || (actor !== null && !isName(actor)))
      throw new ProbativeError('BAD_INPUT', `A hold names at most ${SESSIONS_AN_EVENT} sessions, or an actor's id.`);
    const subject = request.subject == null ? null : await requireVault(this.vault).subjectDigest(request.subject);
    if (subject !== null) await sessionsOfSubject(ledger, subject);

    const wanted = { sessions, subject, actor, reason };
    let twin: Hold | undefined;
    const placed = await appendInTurn({ ledger, log, type: HOLD_PLACED, submitter }, async () => {
      twin = (await this.list()).find((hold) =>
        isDeepStrictEqual(hold, { ...hold, ...wanted, submitter, releasedAt: null }),
      );
      if (twin) return null;
      const ordered = await sessionsBeingErased(ledger);
      const lost: string[] = [];
      for await (const streams of sessionStreams(ledger, sessions))
        lost.push(...streams.filter(({ id, events }) => ordered.has(id) || events.some(isErased)).map(({ id }) => id));
      if (lost.length === 0) return wanted;
      throw new ProbativeError('CONFLICT', `No hold was placed: the erasure of ${listOf(lost)} came first.`);
    });
    return twin ?? this.named(placed?.id ?? '');
  }

  async release(id: string, submitter: string): Promise<Hold> {
    await this.named(id);
    await recorded(this.log, [privacyDraft(HOLD_RELEASED, id, { hold: id })], submitter);
    return this.named(id);
  }

  private async named(id: string): Promise<Hold> {
    const hold = (await this.list()).find((each) => each.id === id);
    if (hold) return hold;
    throw new ProbativeError('NOT_FOUND', `There is no hold "${id}". \`probative hold list\` lists them.`);
  }
}
