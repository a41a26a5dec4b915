import { LRUCache } from 'lru-cache';
import type { Config } from '#lib/platform/config';
import { ProbativeError, sessionStream, type LedgerEvent } from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import type { ChainLink, Ledger } from '#lib/write/ledger';
import { erasedRefusal, refuseErased, type SealingLog } from '#lib/write/privacy';
import {
  carryOut,
  decide,
  DECISION,
  NEW_SESSION,
  samenessOf,
  tipAfter,
  withLanguages,
  type PendingTurn,
  type SessionTip,
} from '#lib/domain/policy';
import { inStage } from '#lib/platform/telemetry';
import type { ActivePolicy } from './active-policy.js';

export interface Asking {
  submitter: string;
  policyVersion?: string | null;
}

/** What a decision follows. A guess was not read from the ledger. */
interface Basis {
  tip: SessionTip;
  policyVersion?: string;
  isGuess: boolean;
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

  /** The calls that this process has decided from their first turn. Their next turn most likely follows its last. */
  private readonly guesses = new LRUCache<string, Basis>({ max: 10_000, ttl: 60_000 });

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
    // A wrong guess is dropped by `record`, but a topic would keep it for ever.
    for (let mayGuess = !this.config.kafkaBrokers; Date.now() < deadline; mayGuess = false) {
      const basis = await inStage('STATE', () => this.basisOf(turn, mayGuess));
      if (Buffer.isBuffer(basis)) return basis;
      const { tip, isGuess } = basis;
      const policy = await this.policies.get(policyVersion, basis.policyVersion);
      const heard = { ...turn, input: withLanguages(policy.rules, turn.input) };
      const decision = inStage('POLICY', () => decide(policy.rules, tip.state, heard.input));
      const decided = inStage('EXEC', () => carryOut(decision, policy, tip, heard, this.config.escalationNumber));
      // The caller has been told 503 by now, and should not find the turn recorded for no reason.
      if (Date.now() >= deadline) break;
      const outcomes = await inStage('PERSIST', () =>
        this.log.append(admit([Object.assign(decided.draft, { isGuess })], submitter), {
          wait: true,
          timeoutMs: deadline - Date.now(),
        }),
      );
      const status = outcomes?.[0]?.status;
      if (status === 'erased') throw erasedRefusal(decided.draft.stream);
      if (status !== 'accepted') continue;
      if (mayGuess && (isGuess || tip === NEW_SESSION))
        this.guesses.set(turn.sessionId, { tip: decided.tip, policyVersion: policy.name, isGuess: true });
      return decided.draft.data;
    }
    throw this.tooSlow();
  }

  /** The stored trace instead, if the turn is found to be decided already. */
  private async basisOf(turn: PendingTurn, mayGuess: boolean): Promise<Basis | Buffer> {
    const guess = this.guesses.get(turn.sessionId);
    this.guesses.delete(turn.sessionId);
    // A subject is stored even beside a dropped guess, and a refused turn must store nothing.
    if (guess && mayGuess && turn.subjectRef === undefined) return guess;
    const { link, isNew } = await this.log.stored(turnLink(turn));
    if (isNew && mayGuess) return { tip: NEW_SESSION, isGuess: true };
    const { own, last } = await this.ledger.chainPlace(link);
    refuseErased(last ? [last] : []);
    if (own) return repeated(own, turn);
    return { tip: tipAfter(last), policyVersion: last?.decision?.policyVersion, isGuess: false };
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
