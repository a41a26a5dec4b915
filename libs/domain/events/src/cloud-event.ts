import { isUtf8 } from 'node:buffer';
import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { detailsSchema, factsSchema, SALT_BYTES, type Envelope } from './envelope.js';
import { parseStrictJson } from './json-text.js';
import { nameSchema } from './names.js';
import { exactTimeSchema } from './time.js';

/** A CloudEvent 1.0 in the binary mode of the Kafka binding: attributes are headers, and the value is the payload. */
export interface BinaryEvent {
  headers: Record<string, string>;
  value: Buffer;
}

export type RawHeaders = Record<string, Buffer | string | (Buffer | string)[] | null | undefined>;

const MAX_DETAILS_DEPTH = 4;
const UUID = '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}';

export function toBinaryEvent(envelope: Envelope): BinaryEvent {
  const { decision, facts, seal } = envelope;
  return {
    value: envelope.data,
    headers: {
      ce_specversion: '1.0',
      ce_id: envelope.id,
      ce_source: 'urn:probative',
      ce_type: envelope.type,
      ce_subject: envelope.stream,
      ce_time: envelope.receivedAt,
      ce_identity: envelope.identity,
      ce_submitter: envelope.submitter,
      ce_salt: envelope.salt.toString('hex'),
      ce_details: JSON.stringify(envelope.details),
      ...(envelope.occurredAt !== null && { ce_occurredat: envelope.occurredAt }),
      ...(decision && { ce_policyversion: decision.policyVersion }),
      ...(decision?.action && { ce_action: decision.action }),
      ...(decision?.codes.length && { ce_codes: decision.codes.join(',') }),
      ...(facts && { ce_facts: JSON.stringify(facts) }),
      ...(seal && { ce_seal: `${seal.keyId} ${seal.contentHash}` }),
    },
  };
}

// Anyone who can write to the topic can write these, so each is held to what the ledger can store unchanged.
const storable = (max: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(max)
    .regex(/^[^\0]*$/, 'must not hold NUL');
const plain = z.union([z.string(), z.number(), z.boolean(), z.null()]);

// A detail that a later version adds is kept, since it is part of the event's hash.
const anyDetailsSchema = detailsSchema.catchall(z.union([plain, z.record(z.string(), plain)]));

function unambiguousJson(text: string, context: z.RefinementCtx): unknown {
  const { value, fault } = parseStrictJson(text, MAX_DETAILS_DEPTH);
  if (fault) context.addIssue(fault.message);
  return value;
}

const headersSchema = z.compile(
  z.object({
    ce_specversion: z.literal('1.0'),
    ce_id: z.string().regex(new RegExp(`^${UUID}$`), 'must be a UUID in lower case'),
    ce_type: nameSchema,
    ce_subject: storable(300),
    ce_time: exactTimeSchema,
    ce_identity: storable(4096),
    ce_submitter: storable(1024),
    ce_salt: z.string().regex(new RegExp(`^[0-9a-f]{${2 * SALT_BYTES}}$`), `must be ${SALT_BYTES} bytes in hex`),
    ce_details: z.string().transform(unambiguousJson).pipe(anyDetailsSchema),
    ce_occurredat: exactTimeSchema.optional(),
    ce_policyversion: nameSchema.optional(),
    ce_action: nameSchema.optional(),
    ce_codes: storable(4096).optional(),
    ce_facts: z.string().transform(unambiguousJson).pipe(factsSchema).optional(),
    ce_seal: z
      .string()
      .regex(new RegExp(`^${UUID} [0-9a-f]{64}$`))
      .optional(),
  }),
);

/** The envelope in a record, or why it holds none. An attribute that is not known is ignored. */
export function fromBinaryEvent(rawHeaders: RawHeaders, value: Buffer): { envelope: Envelope } | { fault: string } {
  const texts: Record<string, unknown> = {};
  for (const [name, raw] of Object.entries(rawHeaders)) {
    if (name.startsWith('ce_')) texts[name] = Buffer.isBuffer(raw) && isUtf8(raw) ? raw.toString() : raw;
  }
  const parsed = headersSchema.safeParse(texts);
  if (!parsed.success) {
    // These words are hashed into a rejection, which a refill must make again. So they are not the library's.
    const names = uniq(parsed.error.issues.map(({ path }) => String(path[0]))).sort();
    return { fault: `missing or invalid: ${names.join(', ')}` };
  }
  const headers = parsed.data;
  const [keyId, contentHash] = headers.ce_seal?.split(' ') ?? [];
  return {
    envelope: {
      id: headers.ce_id,
      type: headers.ce_type,
      stream: headers.ce_subject,
      identity: headers.ce_identity,
      receivedAt: headers.ce_time,
      occurredAt: headers.ce_occurredat ?? null,
      ...(headers.ce_policyversion !== undefined && {
        decision: {
          policyVersion: headers.ce_policyversion,
          action: headers.ce_action ?? null,
          codes: headers.ce_codes?.split(',') ?? [],
        },
      }),
      submitter: headers.ce_submitter,
      salt: Buffer.from(headers.ce_salt, 'hex'),
      details: headers.ce_details,
      data: value,
      ...(headers.ce_facts && { facts: headers.ce_facts }),
      ...(keyId && contentHash && { seal: { keyId, contentHash } }),
    },
  };
}
