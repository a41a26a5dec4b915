import { Body, Controller, Get, Headers, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { addReceipts, EMPTY_RECEIPT, nameSchema, ProbativeError, type Draft, type Receipt } from '#lib/domain/events';
import { Parties, type Principal } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { Caller, checked, jsonBody, Needs, problem, PROBLEM_TYPE } from '#lib/platform/http';
import {
  admit,
  assertFewValues,
  callOptionsIn,
  CsvPlaces,
  importBatchSchema,
  Numbering,
  readBody,
  readImportBatch,
  receiptOf,
  TooManyRejections,
} from '#lib/write/intake';
import { EventLog } from '#lib/write/ledger';
import { Projector } from '#lib/read/projections';
import { ActivePolicy } from '#lib/write/decisions';
import { OutrankedDuplicates } from './outranked-duplicates.js';

const waitSchema = z.object({ wait: z.stringbool().default(false), policy: nameSchema.optional() });
export const importQuerySchema = waitSchema.extend({ policyVersion: nameSchema.optional() });
export const evidenceQuerySchema = waitSchema.extend({
  campaign: z.string().optional(),
  file: z.string().optional(),
  evaluation: z.string().optional().describe('With release, suite and subject, overrides what a file of trials says.'),
  release: z.string().optional(),
  suite: z.string().optional(),
  subject: z.string().optional(),
  column: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('ROLE=NAME[+NAME] for a table, with + written as %2B. Repeat it for each role.'),
  ai_speaker: z.string().optional().describe('The speaker that is the AI, in calls that do not say.'),
  date_order: z.string().optional().describe('dmy or mdy: how calls write a date such as 03/05/2026.'),
  actor: z.string().optional().describe('The actor of calls, instead of what they say.'),
  call_version: z.string().optional().describe('Stores each call as ID@VERSION, to supersede the one stored as ID.'),
});

interface Submitted {
  receipt: Receipt;
  /** Why and where, if the body was not read to its end. */
  stopped?: string;
  /** It held no record at all, not even a status update. */
  isEmpty?: boolean;
}

@Controller('v1')
export class EvidenceController {
  constructor(
    private readonly config: Config,
    private readonly parties: Parties,
    private readonly log: EventLog,
    private readonly policy: ActivePolicy,
    private readonly projector: Projector,
    private readonly outranked: OutrankedDuplicates,
  ) {}

  @Post('evidence')
  @Needs('ingest')
  async evidence(
    @Body() body: Buffer | undefined,
    @Query() query: unknown,
    @Headers() headers: Record<string, string | undefined>,
    @Caller() caller: Principal,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { wait, policy, column = [], ...named } = checked(evidenceQuerySchema, query, 'query');
    const policyVersion = headers['policy-version'] ?? headers['x-policy-version'] ?? headers['ce-policyversion'];
    const hints = {
      ...named,
      ...callOptionsIn(named),
      columns: [column].flat(),
      policyVersion,
      policyDigest: headers['policy-digest'],
    };
    const form = {
      contentType: headers['content-type'],
      csvPlaces: new CsvPlaces(),
      numbering: new Numbering(headers),
    };
    this.parties.assertMayNumber(caller, form.numbering.sender);
    const batches = readBody(body ?? Buffer.alloc(0), hints, await this.policy.reading(policy), form);
    const { receipt, ...rest } = await this.submit(batches, wait, caller);
    await answer(reply, { receipt: form.csvPlaces.place(receipt), ...rest });
  }

  @Post('imports')
  @Needs('ingest')
  async imports(
    @Body() body: Buffer | undefined,
    @Query() query: unknown,
    @Caller() caller: Principal,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { wait, policy, policyVersion } = checked(importQuerySchema, query, 'query');
    assertFewValues(body);
    const batch = checked(importBatchSchema, jsonBody(body, this.config.jsonDepth), 'body');
    await answer(
      reply,
      await this.submit(
        readImportBatch(batch, await this.policy.reading(policy), policyVersion),
        wait,
        caller,
        batch.more,
      ),
    );
  }

  /** A sender that cuts its own files needs to know where this server would. */
  @Get('limits')
  @Needs('ingest')
  limits(): Pick<Config, 'recordBytes' | 'requestBytes' | 'jsonDepth'> {
    const { recordBytes, requestBytes, jsonDepth } = this.config;
    return { recordBytes, requestBytes, jsonDepth };
  }

  /** Reads the next batch while the last one is being written. */
  private async submit(
    batches: AsyncIterable<Draft[]>,
    wait: boolean,
    caller: Principal,
    more = false,
  ): Promise<Submitted> {
    await this.log.assertRoomForBulk();
    const pace = (): Promise<void> => this.projector.pace(this.config.waitTimeoutMs);
    // A part of an import waits only for the parts before it, so one is projected while the next is read.
    const paced = wait && more ? pace() : undefined;
    let receipt = Promise.resolve(EMPTY_RECEIPT);
    let isEmpty = true;
    try {
      for await (const drafts of batches) {
        isEmpty = false;
        if (drafts.length === 0) continue;
        await this.parties.assertMaySend(caller, drafts);
        const envelopes = admit(drafts, caller.name);
        const before = await receipt;
        receipt = this.log.append(envelopes, { wait }).then(async (outcomes) => {
          const outranked = await this.outranked.among(envelopes, outcomes);
          return addReceipts(before, { ...receiptOf(envelopes, outcomes), outranked });
        });
        // A failure surfaces at the next await. This only keeps it from counting as unhandled until then.
        receipt.catch(() => undefined);
      }
    } catch (error) {
      if (!(error instanceof TooManyRejections)) throw error;
      const limit = `${this.config.requestRejections} rejections a request (PROBATIVE_MAX_REJECTIONS)`;
      return { receipt: await receipt, stopped: `The body is over the limit of ${limit}. ${error.message}` };
    }
    const whole = await receipt;
    if (wait && whole.accepted) await (paced ?? pace());
    return { receipt: whole, isEmpty };
  }
}

async function answer(reply: FastifyReply, { receipt, stopped, isEmpty }: Submitted): Promise<void> {
  const { accepted, duplicates, conflicts, rejected } = receipt;
  if (!stopped && (accepted !== 0 || duplicates !== 0 || conflicts !== 0 || (rejected === 0 && !isEmpty))) {
    await reply.code(accepted === null ? 202 : 200).send(receipt);
    return;
  }
  if (rejected === 0)
    throw new ProbativeError('BAD_INPUT', 'The request holds no records. Send a JSON document, an array or NDJSON.');
  const refusal = stopped
    ? problem('BAD_INPUT', stopped)
    : problem(
        'BAD_INPUT',
        'No record was usable. Each is kept as a rejection, unless it was erased; see "problems".',
        422,
      );
  await reply
    .code(refusal.status)
    .type(PROBLEM_TYPE)
    .send({ ...refusal, requestId: reply.request.id, ...receipt });
}
