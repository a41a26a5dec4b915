import { uniq } from 'es-toolkit';
import {
  chunksOf,
  isErased,
  isStrayRejection,
  listOf,
  ProbativeError,
  sessionStream,
  type LedgerEvent,
} from '#lib/domain/events';
import {
  ERASURE_ORDERED,
  holdsOn,
  speechIn,
  type Hold,
  type PolicyRegistry,
  type SessionSpeech,
} from '#lib/domain/policy';
import type { EventLog, Ledger } from '#lib/write/ledger';
import { requireVault } from '../vault/open-vault.js';
import { unsealedAmong } from '../vault/unsealed.js';
import type { Vault } from '../vault/vault.js';
import { carryOut } from './carry-out.js';
import { strayRejectionsBefore, unfinishedOrders } from './erasures.js';
import type { Holds } from './holds.js';
import { appendInTurn, checkedReason, SESSIONS_AN_EVENT } from './privacy-stream.js';
import { sessionsOfSubject, sessionStreams } from './targets.js';

export interface EraseRequest {
  sessions?: string[] | null;
  subject?: string | null;
  rejections?: string[] | null;
  reason: string;
  dryRun?: boolean | null;
}

/** What an erasure touches, as it was before. */
export interface ErasurePlan {
  dryRun: boolean;
  sessions: SessionSpeech[];
  rejections: string[];
}

/** The submitter of what retention erases. */
const RETENTION = 'probative:retention';

export class Eraser {
  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly vault: Vault | null,
    private readonly holds: Holds,
    private readonly registry: () => Promise<PolicyRegistry>,
  ) {}

  async erase(request: EraseRequest, submitter: string): Promise<ErasurePlan> {
    const [vault, reason, dryRun] = [requireVault(this.vault), checkedReason(request.reason), request.dryRun === true];
    const [named, rejections] = [request.sessions ?? [], uniq(request.rejections ?? [])];
    if ([named.length > 0, request.subject != null, rejections.length > 0].filter(Boolean).length !== 1)
      throw new ProbativeError('BAD_INPUT', 'Name one of: sessions, a subject, or rejections.');
    await this.assertCaughtUp();
    if (!dryRun) await this.finishOrders();

    const ids =
      request.subject == null
        ? named
        : await sessionsOfSubject(this.ledger, await vault.subjectDigest(request.subject));
    const sessions = await this.describe(ids);
    const open = sessions.filter(({ erased }) => !erased);
    const strays = await this.openRejections(rejections);
    assertNotHeld(open, await this.holds.list());
    if ((await this.onTopicInClear(open, strays)).size > 0) throw stillInClear();
    if (!dryRun) {
      for (const chunk of chunksOf(open, SESSIONS_AN_EVENT))
        await this.order(submitter, reason, [], (holds) => assertNotHeld(chunk, holds));
      for (const chunk of chunksOf(strays, SESSIONS_AN_EVENT)) await this.order(submitter, reason, chunk, () => []);
    }
    return { dryRun, sessions, rejections };
  }

  /** Erases those of these sessions that have had no event since the cutoff, and are not held. */
  async expireSessions(ids: string[], cutoff: string, reason: string): Promise<void> {
    await this.assertCaughtUp();
    const due = (await this.describe(ids)).filter(({ erased, lastReceivedAt }) => !erased && lastReceivedAt < cutoff);
    const inClear = await this.onTopicInClear(due, []);
    for (const chunk of chunksOf(due, SESSIONS_AN_EVENT)) {
      const sealed = chunk.filter(({ id }) => !inClear.has(sessionStream(id)));
      await this.order(RETENTION, reason, [], (holds) => sealed.filter((each) => holdsOn(each, holds).length === 0));
    }
  }

  /** Erases some of the rejections that belong to nothing. True while there may be more. */
  async expireRejections(cutoff: string, reason: string): Promise<boolean> {
    const due = await this.openRejections(await strayRejectionsBefore(this.ledger, cutoff, SESSIONS_AN_EVENT));
    const inClear = await this.onTopicInClear([], due);
    const sealed = due.filter(({ id }) => !inClear.has(id));
    await this.order(RETENTION, reason, sealed, () => []);
    return sealed.length === SESSIONS_AN_EVENT;
  }

  /** An order stands once it is recorded, whatever hold comes after it. */
  async finishOrders(): Promise<void> {
    const { ledger, log, vault } = this;
    if (!vault) return;
    for (const order of await unfinishedOrders(ledger))
      await carryOut({ ledger, log, vault, registry: await this.registry() }, order);
  }

  private async order(
    submitter: string,
    reason: string,
    rejections: LedgerEvent[],
    choose: (holds: Hold[]) => SessionSpeech[],
  ): Promise<void> {
    const { ledger, log } = this;
    const order = await appendInTurn({ ledger, log, type: ERASURE_ORDERED, submitter }, async () => {
      const sessions = choose(await this.holds.list());
      if (sessions.length + rejections.length === 0) return null;
      return { sessions: sessions.map(({ id }) => id), rejections: rejections.map(({ id }) => id), reason };
    });
    if (!order) return;
    const means = { ledger, log, vault: requireVault(this.vault), registry: await this.registry() };
    await carryOut(means, { ...order.payload, id: order.id, submitter });
  }

  /** An event that was acknowledged may name a subject, an actor that is held, or show that a call goes on. */
  private async assertCaughtUp(): Promise<void> {
    if ((await this.log.catchUp()) === 0) return;
    throw new ProbativeError('UNAVAILABLE', 'The projectors are behind, so nothing was erased. Try again shortly.');
  }

  private async describe(ids: string[]): Promise<SessionSpeech[]> {
    const sessions: SessionSpeech[] = [];
    for await (const streams of sessionStreams(this.ledger, ids))
      sessions.push(...streams.map(({ id, events }) => speechIn(id, events)));
    return sessions;
  }

  private async openRejections(ids: string[]): Promise<LedgerEvent[]> {
    const events = (await this.ledger.eventsById(ids)).filter(isStrayRejection);
    const found = new Set(events.map(({ id }) => id));
    const others = ids.filter((id) => !found.has(id));
    if (others.length === 0) return events.filter((event) => !isErased(event));
    throw new ProbativeError(
      'NOT_FOUND',
      `There is no rejection ${listOf(others)} that belongs to nothing. A call's goes with its session, and a campaign's or an evaluation's cannot be erased.`,
    );
  }

  /** Without Kafka, events are sealed on the way to their erasure. A topic's records cannot be. */
  private onTopicInClear(sessions: SessionSpeech[], rejections: LedgerEvent[]): Promise<Set<string>> {
    if (!this.vault?.topic) return Promise.resolve(new Set());
    return unsealedAmong(
      this.ledger.db,
      sessions.map(({ id }) => sessionStream(id)),
      rejections.map(({ id }) => id),
    );
  }
}

const stillInClear = (): ProbativeError =>
  new ProbativeError(
    'CONFLICT',
    'Nothing was erased: the Kafka topic holds some of it in the clear, from before sealing. Run `probative seal` first.',
  );

function assertNotHeld(sessions: SessionSpeech[], holds: Hold[]): SessionSpeech[] {
  const held = sessions.flatMap((session) =>
    holdsOn(session, holds).map(({ id, reason }) => `${session.id} is under the hold ${id} (${reason})`),
  );
  if (held.length === 0) return sessions;
  throw new ProbativeError('CONFLICT', `Refusing to erase: ${listOf(held)}. \`probative hold release\` ends a hold.`);
}
