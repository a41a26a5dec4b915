import type { Config } from '#lib/platform/config';
import { ProbativeError, type LedgerEvent } from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import type { ChainLink, Ledger } from '#lib/write/ledger';
import { erasedRefusal, refuseErased, type SealingLog } from '#lib/write/privacy';
import {
  carryOut,
  decide,
  DECISION,
  samenessOf,
  sessionStream,
  tipAfter,
  withLanguages,
  type PendingTurn,
} from '#lib/domain/policy';
import { inStage } from '#lib/platform/telemetry';
import type { ActivePolicy } from './active-policy.js';

export interface Asking {
  submitter: string;
  policyVersion?: string | null;
}

export const turnLink = ({ sessionId, requestId }: PendingTurn): ChainLink => {
  return { stream: sessionStream(sessionId), type: DECISION, identity: requestId };
};

/**
 * Decides a session's turns one at a time, across replicas and without a lock. A decision names the one it follows,
 * and `record` drops it if another got there first; it is then made again from the newer state.
 */
export class Decider {
  /** Turns of one session wait for each other here. That only saves work: correctness does not rest on it. */
  private readonly busy = new Map<string, Promise<unknown>>();

  constructor(
    private readonly config: Config,
    private readonly ledger: Ledger,
    private readonly log: SealingLog,
    private readonly policies: ActivePolicy,
  ) {}

  /** The stored trace, byte for byte. */
  decide(turn: PendingTurn, asking: Asking): Promise<Buffer> {
    const deadline = Date.now() + this.config.decisionTimeoutMs;
    const timed = { ...turn, timestamp: turn.timestamp ?? new Date().toISOString() };
    const work = (this.busy.get(turn.sessionId) ?? Promise.resolve()).then(() =>
      this.decideBy(deadline, timed, asking),
    );
    const answer = new Promise<Buffer>((resolve, reject) => {
      const timer = setTimeout(() => reject(this.tooSlow()), this.config.decisionTimeoutMs);
      work.then(resolve, reject).finally(() => clearTimeout(timer));
    });
    const settled: Promise<boolean> = answer
      .catch(() => undefined)
      .then(() => this.busy.get(turn.sessionId) === settled && this.busy.delete(turn.sessionId));
    this.busy.set(turn.sessionId, settled);
    return answer;
  }

  private async decideBy(deadline: number, turn: PendingTurn, { submitter, policyVersion }: Asking): Promise<Buffer> {
    while (Date.now() < deadline) {
      const link = turnLink(turn);
      const { own, last } = await inStage('STATE', async () => this.ledger.chainPlace(await this.log.stored(link)));
      refuseErased(last ? [last] : []);
      if (own) return repeated(own, turn);
      const tip = tipAfter(last);
      const policy = await this.policies.get(policyVersion, last?.decision?.policyVersion);
      const heard = { ...turn, input: withLanguages(policy.rules, turn.input) };
      const decision = inStage('POLICY', () => decide(policy.rules, tip.state, heard.input));
      const { draft } = inStage('EXEC', () => carryOut(decision, policy, tip, heard, this.config.escalationNumber));
      // The caller has been told 503 by now, and should not find the turn recorded for no reason.
      if (Date.now() >= deadline) break;
      const outcomes = await inStage('PERSIST', () =>
        this.log.append(admit([draft], submitter), {
          wait: true,
          timeoutMs: deadline - Date.now(),
        }),
      );
      if (outcomes?.[0]?.status === 'accepted') return draft.data;
      if (outcomes?.[0]?.status === 'erased') throw erasedRefusal(link.stream);
    }
    throw this.tooSlow();
  }

  private tooSlow(): ProbativeError {
    const message = `The log did not answer within ${this.config.decisionTimeoutMs} ms. Send the same request_id again: it is decided only once.`;
    return new ProbativeError('UNAVAILABLE', message);
  }
}

function repeated(stored: LedgerEvent, turn: PendingTurn): Buffer {
  if (stored.details.sameness === samenessOf(turn)) return stored.data;
  throw new ProbativeError(
    'CONFLICT',
    `Request "${turn.requestId}" of this session was already decided, with other input. A new turn needs a new id.`,
  );
}
