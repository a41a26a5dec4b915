import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { HaltingLog } from '#lib/deliver/exports';
import { Witnesses } from '#lib/deliver/witness';
import { Needs } from '#lib/platform/http';
import { MAX_SENDER_LABELS, Metrics, METRICS_TYPE } from '#lib/platform/telemetry';
import { Projector, readSenders } from '#lib/read/projections';
import { Ledger } from '#lib/write/ledger';

@Controller()
export class MetricsController {
  constructor(
    private readonly metrics: Metrics,
    private readonly ledger: Ledger,
    private readonly log: HaltingLog,
    private readonly projector: Projector,
    private readonly witnesses: Witnesses,
  ) {}

  @Get('metrics')
  @Needs('read')
  async scrape(@Res() reply: FastifyReply): Promise<void> {
    const text = await this.metrics.render({
      lag: this.log.lag(),
      halted: this.log.halted().then(Boolean),
      readModels: this.projector.statuses(),
      witnesses: this.witnesses.statuses(),
      senders: readSenders(this.ledger.db, { limit: MAX_SENDER_LABELS, troubledFirst: true }),
    });
    await reply.type(METRICS_TYPE).send(text);
  }
}
