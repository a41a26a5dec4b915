import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { extended, isErased, leafOf, SALT_BYTES, leafSchema, type Details, type LedgerEvent } from '#lib/domain/events';
import { mayHoldSpeech, type BundledEvent } from '#lib/domain/kinds';
import { canonicalJson } from '#lib/domain/proofs';

const contentSchema = z.strictObject({
  // The length is fixed, or bytes could be moved between the salt and what follows it.
  salt: z.hex().length(2 * SALT_BYTES),
  identity: z.string(),
  details: z.custom<Details>((value) => typeof value === 'object' && value !== null),
  encoding: z.enum(['utf8', 'base64']),
  payload: z.string(),
});

export const eventLineSchema = z.compile(
  z.strictObject({
    shard: z.int().min(0),
    position: z.int().min(0),
    leaf: leafSchema,
    content: contentSchema.nullable(),
  }),
);

export function bundleEvent(event: LedgerEvent, redact: boolean): BundledEvent {
  return {
    shard: event.shard,
    position: event.position,
    leaf: leafOf(event),
    event: isErased(event) || (redact && mayHoldSpeech(event)) ? null : event,
  };
}

/** A payload stays text within the line, so that no number in it is rounded. */
export function formatEventLine({ shard, position, leaf, event }: BundledEvent): string {
  const encoding = event && isUtf8(event.data) ? 'utf8' : 'base64';
  const content = event && {
    salt: event.salt.toString('hex'),
    identity: event.identity,
    // The order of their members is not hashed, and differs after a trip through Kafka.
    details: JSON.parse(canonicalJson(event.details)) as unknown,
    encoding,
    payload: event.data.toString(encoding),
  };
  return `${JSON.stringify({ shard, position, leaf, content })}\n`;
}

export function eventOfLine({ shard, position, leaf, content }: z.infer<typeof eventLineSchema>): BundledEvent {
  if (!content) return { shard, position, leaf, event: null };
  const { contentHash, ...fields } = leaf;
  const { identity, details, encoding, payload } = content;
  const [salt, data] = [Buffer.from(content.salt, 'hex'), Buffer.from(payload, encoding)];
  return { shard, position, leaf, event: extended(fields, { shard, position, identity, details, salt, data }) };
}
