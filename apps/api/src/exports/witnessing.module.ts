import { Injectable, Module, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Witnesses } from '#lib/deliver/witness';

@Injectable()
class WitnessWorker implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;

  constructor(private readonly witnesses: Witnesses) {}

  onApplicationBootstrap(): void {
    this.running = this.witnesses.follow(this.stopping.signal);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }
}

/** It runs beside the API, which has the signing key. Any number may run at once. */
@Module({ providers: [WitnessWorker] })
export class WitnessingModule {}
