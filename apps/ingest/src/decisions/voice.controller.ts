import { randomUUID } from 'node:crypto';
import { Body, Controller, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Caller, Needs, checked, jsonBody } from '#lib/platform/http';
import { Parties, type Principal } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';
import {
  keyHeadersSchema,
  twilioSignatureFault,
  UNAVAILABLE_TWIML,
  voiceFormSchema,
  voiceReply,
  voiceTurn,
} from '#lib/domain/policy';
import { inStage, Metrics } from '#lib/platform/telemetry';
import { Decider } from '#lib/write/decisions';

@Controller()
export class VoiceController {
  constructor(
    private readonly config: Config,
    private readonly parties: Parties,
    private readonly decider: Decider,
    private readonly metrics: Metrics,
  ) {}

  @Post('voice/process')
  @Needs('twilio')
  async voice(
    @Body() body: Buffer | undefined,
    @Req() request: FastifyRequest,
    @Caller() caller: Principal,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    this.checkSignature(request, body ?? Buffer.alloc(0));
    const query = request.query as object;
    const form = inStage('INGEST', () => this.fieldsOf(body, query));
    const fields = inStage('VALIDATE', () => checked(voiceFormSchema, { ...query, ...form }, 'form'));
    const headers = checked(keyHeadersSchema, request.headers, 'header');
    const turn = voiceTurn(fields, headers, {
      newId: randomUUID(),
      canDial: this.config.escalationNumber !== undefined,
    });

    const twiml = await this.parties
      .assertMayDecide(caller, turn)
      .then(() => this.decider.decide(turn, { submitter: caller.name, policyVersion: fields.policy_version }))
      .then(voiceReply, (error: unknown) => {
        if (error instanceof ProbativeError && ['CONFLICT', 'FORBIDDEN'].includes(error.code)) throw error;
        // Somebody is on the line, and must hear something that is safe whatever went wrong.
        request.log.error({ err: error }, 'A voice turn could not be decided');
        return UNAVAILABLE_TWIML;
      });
    await reply.code(200).type('text/xml; charset=utf-8').send(twiml);
  }

  /** Twilio marks a body of JSON by putting its digest in the query. */
  private fieldsOf(body: Buffer | undefined, query: object): object {
    if ('bodySHA256' in query) return Object(jsonBody(body, this.config.jsonDepth)) as object;
    return Object.fromEntries(new URLSearchParams(body?.toString()));
  }

  private checkSignature(request: FastifyRequest, body: Buffer): void {
    const [secrets, { publicUrl }] = [this.config.secretsOf('twilio'), this.config];
    if (secrets.length === 0) return;
    const url = (publicUrl?.replace(/\/+$/, '') ?? `${request.protocol}://${request.host}`) + request.url;
    const fault = twilioSignatureFault({ url, headers: request.headers, body }, secrets);
    if (fault === null) return;
    this.metrics.countRefusedWebhook('twilio', fault);
    throw new ProbativeError(
      'FORBIDDEN',
      'X-Twilio-Signature is missing or wrong. Behind a proxy, set PROBATIVE_PUBLIC_URL to the address that Twilio calls.',
    );
  }
}
