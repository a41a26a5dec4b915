import { Body, Controller, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Caller, Needs } from '#app/guard';
import type { Principal } from '#lib/access';
import { Config } from '#lib/config';
import { checked, jsonBody } from '#lib/http';
import { pendingTurn, turnRequestSchema } from '#lib/policy';
import { inStage } from '#lib/telemetry';
import { Decider } from './decider.js';

@Controller()
export class DecisionsController {
  constructor(
    private readonly config: Config,
    private readonly decider: Decider,
  ) {}

  @Post('v1/decisions')
  @Needs('ingest')
  async decisions(
    @Body() body: Buffer | undefined,
    @Caller() caller: Principal,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const json = inStage('INGEST', () => jsonBody(body, this.config.jsonDepth));
    const request = inStage('VALIDATE', () => checked(turnRequestSchema, json, 'body'));
    const trace = await this.decider.decide(pendingTurn(request, 'decisions'), {
      submitter: caller.name,
      policyVersion: request.policy_version,
    });
    await reply.code(200).type('application/json').send(trace);
  }
}
