import { z } from 'zod';
import { canonicalJson, hashLeaf, sha256Hex } from '#lib/domain/proofs';
import { decisionHeaderSchema, factsSchema, type Envelope, type LedgerEvent } from './envelope.js';
import { sha256Schema } from './names.js';

/** What the tree commits to. Nothing here lets a reader recover or guess the payload. */
export const leafSchema = z.strictObject({
  id: z.string(),
  type: z.string(),
  stream: z.string(),
  streamPosition: z.int().min(0),
  receivedAt: z.string(),
  occurredAt: z.string().nullable(),
  submitter: z.string(),
  conflictsWith: z.string().nullable(),
  decision: decisionHeaderSchema.optional(),
  facts: factsSchema.optional(),
  contentHash: sha256Schema,
});
export type Leaf = z.infer<typeof leafSchema>;

/** Makes the compiler refuse a list of fields that leaves one out, an optional one included. */
type Every<Fields> = Record<keyof Fields, unknown>;

export function contentHashOf({
  salt,
  identity,
  details,
  data,
}: Pick<Envelope, 'salt' | 'identity' | 'details' | 'data'>): string {
  return sha256Hex(Buffer.concat([salt, Buffer.from(`${canonicalJson({ details, identity })}\n`), data]));
}

export function leafOf(event: LedgerEvent): Leaf {
  return {
    conflictsWith: event.conflictsWith,
    contentHash: event.seal?.contentHash ?? contentHashOf(event),
    decision: event.decision,
    facts: event.facts,
    id: event.id,
    occurredAt: event.occurredAt,
    receivedAt: event.receivedAt,
    stream: event.stream,
    streamPosition: event.streamPosition,
    submitter: event.submitter,
    type: event.type,
  } satisfies Every<Leaf>;
}

export function hashOfLeaf(leaf: Leaf): Buffer {
  return hashLeaf(canonicalJson(leaf));
}

export function leafHashOf(event: LedgerEvent): Buffer {
  return hashOfLeaf(leafOf(event));
}
