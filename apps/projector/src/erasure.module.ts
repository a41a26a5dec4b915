import { setTimeout as sleep } from 'node:timers/promises';
import {
  Injectable,
  Logger,
  Module,
  Optional,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { countOf, DAY_MS, messageOf } from '#lib/domain/events';
import { Config } from '#lib/platform/config';
import { Projector } from '#lib/read/projections';
import { PrivacyStore } from '#lib/read/queries';
import { Eraser, holdsUnsealed, Vault } from '#lib/write/privacy';

const ROUND_MS = 60_000;
const RETENTION_ROUND_MS = 3_600_000;

/** Finishes erasures that were cut short, and erases what is past its retention. Any number may run at once. */
@Injectable()
class ErasureWorker implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;
  private expiredAt = 0;

  constructor(
    private readonly config: Config,
    private readonly eraser: Eraser,
    private readonly store: PrivacyStore,
    private readonly projector: Projector,
    @Optional() private readonly vault?: Vault,
  ) {}

  onApplicationBootstrap(): void {
    if (this.vault) this.running = this.run();
  }

  /** The earliest hook, so that a projector in this process still records the worker's last events. */
  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await this.round().catch((error: unknown) =>
        new Logger().warn(`Erasures are waiting, and will be tried again: ${messageOf(error)}`),
      );
      await sleep(ROUND_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async round(): Promise<void> {
    await this.eraser.finishOrders();
    const days = this.config.speechRetentionDays;
    if (days === undefined || Date.now() - this.expiredAt < RETENTION_ROUND_MS) return;
    const [cutoff, reason] = [
      new Date(Date.now() - days * DAY_MS).toISOString(),
      `Retention of ${countOf(days, 'day')}`,
    ];
    await this.projector.caughtUp();
    for await (const ids of this.store.silentSince(cutoff)) {
      if (this.stopping.signal.aborted) return;
      await this.eraser.expireSessions(ids, cutoff, reason);
    }
    while (!this.stopping.signal.aborted && (await this.eraser.expireRejections(cutoff, reason)));
    if (this.vault?.topic && (await holdsUnsealed(this.vault.db)))
      new Logger().warn('Retention cannot erase the speech that the topic holds in the clear. Run `probative seal`.');
    this.expiredAt = Date.now();
  }
}

@Module({ providers: [ErasureWorker] })
export class ErasureModule {}
