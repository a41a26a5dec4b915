import { Body, Controller, HttpCode, Param, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { EMPTY_RECEIPT, nameSchema, ProbativeError, type Draft, type Receipt } from '#lib/domain/events';
import { PLATFORM_NAMES, PLATFORMS, signatureFault, type PlatformName, type SignatureFault } from '#lib/domain/policy';
import { can, Parties, type Principal } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { Caller, checked, Needs } from '#lib/platform/http';
import { Metrics } from '#lib/platform/telemetry';
import { ActivePolicy } from '#lib/write/decisions';
import { admit, Numbering, readWebhook, receiptOf } from '#lib/write/intake';
import { EventLog } from '#lib/write/ledger';

export const callQuerySchema = z.object({
  wait: z.stringbool().default(false),
  policy: nameSchema.optional().describe('The policy that a new call is decided under.'),
  ai_speaker: nameSchema.optional().describe('The speaker that is the AI, in calls that do not say.'),
  actor: nameSchema.optional().describe('The actor of a new call, instead of what it says.'),
  file: nameSchema.optional().describe('The name of the file that the call came from.'),
});

const CAUSES: Record<SignatureFault, string> = {
  unsigned: 'is missing, and this server has a secret for the platform',
  wrong: 'was not made over this body with a secret that this server has',
  stale: "is right, but its time is too far from this server's clock",
};

@Controller('v1')
export class CallsController {
  constructor(
    private readonly config: Config,
    private readonly parties: Parties,
    private readonly log: EventLog,
    private readonly policy: ActivePolicy,
    private readonly metrics: Metrics,
  ) {}

  /** A rejection gets 200 too, once it is durable: a platform would send it again, and then turn the webhook off. */
  @Post('calls/:platform')
  @Needs('platform')
  @HttpCode(200)
  async call(
    @Param('platform') name: string,
    @Body() given: Buffer | undefined,
    @Req() request: FastifyRequest,
    @Caller() caller: Principal,
  ): Promise<Receipt> {
    const platform = PLATFORM_NAMES.find((known) => known === name);
    if (!platform) throw new ProbativeError('NOT_FOUND', `The platform must be one of ${PLATFORM_NAMES.join(', ')}.`);
    const body = given ?? Buffer.alloc(0);
    this.checkSignature(platform, request, body);
    if (body.length === 0) throw new ProbativeError('BAD_INPUT', 'The request has no body. Send one call as JSON.');
    const { wait, policy, ai_speaker: aiSpeaker, actor, file } = checked(callQuerySchema, request.query, 'query');
    // A policy that is not registered is no fault of the call, so the platform is left to send it again.
    await this.policy.get(policy);
    const drafts = await readWebhook(body, platform, { aiSpeaker, actor, file }, await this.policy.reading(policy));
    const numbering = new Numbering(request.headers);
    // No platform's signature covers a header, so anyone who saw a post could send it again under other numbers.
    if (numbering.sender !== undefined && !can(caller, 'ingest'))
      throw new ProbativeError('BAD_INPUT', 'A signed post cannot be numbered. Send numbered calls with an API key.');
    numbering.count(drafts);
    const numbers = numbering.finish();
    await this.parties.assertMaySend(caller, [...drafts, ...numbers]);
    const receipt = await this.store(drafts, caller, wait);
    await this.store(numbers, caller, wait);
    return receipt;
  }

  private async store(drafts: Draft[], { name }: Principal, wait: boolean): Promise<Receipt> {
    const envelopes = admit(drafts, name);
    return drafts.length === 0 ? EMPTY_RECEIPT : receiptOf(envelopes, await this.log.append(envelopes, { wait }));
  }

  private checkSignature(platform: PlatformName, { headers }: FastifyRequest, body: Buffer): void {
    const [secrets, scheme] = [this.config.secretsOf(platform), PLATFORMS[platform].signature];
    if (secrets.length === 0) return;
    if (!scheme)
      throw new ProbativeError('MISCONFIGURED', `${platform} has a secret, and no signature to check it by.`);
    const fault = signatureFault(scheme, { headers, body }, secrets, Date.now());
    if (fault === null) return;
    this.metrics.countRefusedWebhook(platform, fault);
    throw new ProbativeError('FORBIDDEN', `${scheme.header} ${CAUSES[fault]}. See docs/platforms.md#webhooks.`);
  }
}
