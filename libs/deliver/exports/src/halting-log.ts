import { withTimeout } from 'es-toolkit';
import type { Logger } from 'pino';
import { LEDGER_RESUMED, type Envelope, type Outcome, type ProbativeError } from '#lib/domain/events';
import { ForwardingLog, type AppendOptions, type EventLog } from '#lib/write/ledger';
import type { SignedHistory } from './signed-history.js';

const RECHECK_MS = 2000;
/** Kafka takes events while the database is away, so a check that hangs must not hold them up. */
const PATIENCE_MS = 500;

/** Refuses writes to a ledger that has lost signed events, since they would take the places of those. */
export class HaltingLog extends ForwardingLog {
  private loss: ProbativeError | null = null;
  private checking?: Promise<void>;
  private waiting?: Promise<void>;
  private checkedAt = 0;

  constructor(
    log: EventLog,
    private readonly history: SignedHistory,
    private readonly logger: Logger,
  ) {
    super(log);
  }

  async append(envelopes: Envelope[], options: AppendOptions): Promise<Outcome[] | null> {
    const loss = envelopes.every(({ type }) => type === LEDGER_RESUMED) ? null : await this.halted();
    if (loss) throw loss;
    return this.log.append(envelopes, options);
  }

  /** Checked again and again, since a database can be restored, or fail over, under a running server. */
  async halted(): Promise<ProbativeError | null> {
    if (!this.loss && Date.now() - this.checkedAt < RECHECK_MS) return null;
    await (this.waiting ??= withTimeout(() => this.check(), PATIENCE_MS)
      .catch(() => undefined)
      .then(() => {
        [this.waiting, this.checkedAt] = [undefined, Date.now()];
      }));
    return this.loss;
  }

  /** A check that fails changes nothing: the database is away or catching up, and signing has a check of its own. */
  check(): Promise<void> {
    return (this.checking ??= this.history
      .loss()
      .then((loss) => {
        if (loss && !this.loss) this.logger.error(loss.message);
        this.loss = loss;
      })
      .catch((err: unknown) => this.logger.debug({ err }, 'Cannot hold the ledger to its signed checkpoints'))
      .finally(() => (this.checking = undefined)));
  }
}
