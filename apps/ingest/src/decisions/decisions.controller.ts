import { Body, Controller, Headers, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Caller, Needs, checked, jsonBody } from '#lib/platform/http';
import { Parties, type Principal } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import type { JsonObject } from '#lib/domain/events';
import { pendingTurn, turnRequestSchema } from '#lib/domain/policy';
import { inStage } from '#lib/platform/telemetry';
import { numberSchemaOfRecord } from '#lib/domain/senders';
import { Decider, turnLink } from '#lib/write/decisions';
import { admit, Numbering } from '#lib/write/intake';
import { EventLog } from '#lib/write/ledger';

@Controller()
export class DecisionsController {
  constructor(
    private readonly config: Config,
    private readonly parties: Parties,
    private readonly decider: Decider,
    private readonly log: EventLog,
  ) {}

  @Post('v1/decisions')
  @Needs('ingest')
  async decisions(
    @Body() body: Buffer | undefined,
    @Headers() headers: Record<string, string | undefined>,
    @Caller() caller: Principal,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const json = inStage('INGEST', () => jsonBody(body, this.config.jsonDepth));
    const request = inStage('VALIDATE', () => checked(turnRequestSchema, json, 'body'));
    const turn = pendingTurn(request, 'decisions');
    const numbering = new Numbering(headers);
    const own = json as JsonObject;
    const members = { sender: own.sender ?? numbering.sender, sequence: own.sequence };
    const isNumbered = members.sender !== undefined && members.sequence != null;
    numbering.count([turnLink(turn)], isNumbered ? checked(numberSchemaOfRecord, members, 'body') : undefined);
    const numbers = numbering.finish();
    await this.parties.assertMayDecide(caller, turn);
    await this.parties.assertMaySend(caller, numbers);
    const trace = await this.decider.decide(turn, {
      submitter: caller.name,
      policyVersion: request.policy_version,
    });
    if (numbers.length > 0) await this.log.append(admit(numbers, caller.name), { wait: false });
    await reply.code(200).type('application/json').send(trace);
  }
}
