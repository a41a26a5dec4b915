import { Controller, Get, Header, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller, Needs, checked } from '#lib/platform/http';
import type { Principal } from '#lib/platform/access';
import { ProbativeError } from '#lib/domain/events';
import { Exporter, Notary, type ConsistencyProof, type InclusionProof } from '#lib/deliver/exports';
import { Ledger } from '#lib/write/ledger';

const count = z.coerce.number<string>().int().min(0);
export const inclusionQuerySchema = z.object({ event: z.uuid(), treeSize: count.optional() });
export const consistencyQuerySchema = z.object({ shard: count, oldSize: count, newSize: count.optional() });

const TEXT = 'text/plain; charset=utf-8';

@Controller('v1')
export class AuditController {
  constructor(
    private readonly ledger: Ledger,
    private readonly notary: Notary,
    private readonly exporter: Exporter,
  ) {}

  @Get('signing-keys')
  @Needs('read')
  @Header('content-type', TEXT)
  async signingKeys(): Promise<string> {
    return (await this.notary.publicKeys()).map(({ verifierKey }) => `${verifierKey}\n`).join('');
  }

  @Get('checkpoints')
  @Needs('read')
  @Header('content-type', TEXT)
  async checkpoints(): Promise<string> {
    return (await this.notary.checkpoints()).map(({ note }) => note).join('');
  }

  @Get('proofs/inclusion')
  @Needs('read')
  async inclusion(@Query() query: unknown): Promise<InclusionProof> {
    const { event: id, treeSize } = checked(inclusionQuerySchema, query, 'query');
    const [event] = await this.ledger.eventsById([id]);
    if (!event) throw new ProbativeError('NOT_FOUND', `There is no event ${id}.`);
    return this.notary.inclusionProof(event, treeSize);
  }

  @Get('proofs/consistency')
  @Needs('read')
  consistency(@Query() query: unknown): Promise<ConsistencyProof> {
    const { shard, oldSize, newSize } = checked(consistencyQuerySchema, query, 'query');
    return this.notary.consistencyProof(shard, oldSize, newSize);
  }

  @Get('exports/:id')
  @Needs('export', { browser: 'download' })
  async download(@Param('id') id: string, @Caller() caller: Principal, @Res() reply: FastifyReply): Promise<void> {
    const { zip, fileName } = await this.exporter.download(id, caller);
    // Once the answer has begun, the log is the only place left for the cause.
    zip.once('error', (error) => reply.log.error({ err: error }, 'Export failed'));
    await reply.type('application/zip').header('content-disposition', `attachment; filename="${fileName}"`).send(zip);
  }
}
