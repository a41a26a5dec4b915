import { Body, Controller, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Caller, Needs, checked, jsonBody } from '#lib/platform/http';
import { Senders, type Principal } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { pendingTurn, turnRequestSchema } from '#lib/domain/policy';
import { inStage } from '#lib/platform/telemetry';
import { Decider } from '#lib/write/decisions';

@Controller()
export class DecisionsController {
  constructor(
    private readonly config: Config,
    private readonly senders: Senders,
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
    const turn = pendingTurn(request, 'decisions');
    await this.senders.assertMayDecide(caller, turn);
    const trace = await this.decider.decide(turn, {
      submitter: caller.name,
      policyVersion: request.policy_version,
    });
    await reply.code(200).type('application/json').send(trace);
  }
}
