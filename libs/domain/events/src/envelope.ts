import { z } from 'zod';
import { sha256Schema } from './names.js';
import { DATE_ORDERS } from './time.js';

const faultSchema = z.strictObject({ path: z.string(), message: z.string() });
export type Fault = z.infer<typeof faultSchema>;

const oversizedSchema = z.strictObject({ length: z.int(), sha256: sha256Schema });
export type Oversized = z.infer<typeof oversizedSchema>;

/** Where a record came from, and what `admit` learned about it. Hashed with the payload, and withheld with it. */
export const detailsSchema = z
  .object({
    file: z.string(),
    /** Of the file's bytes, after decompression. */
    fileSha256: sha256Schema,
    /** Of the file as UTF-8 with LF line ends and no BOM, when that differs. */
    textSha256: sha256Schema,
    line: z.int32(),
    /** The record's place in its top-level array. */
    index: z.int32(),
    /** When two events of one identity both have this, it is compared in place of their payloads. */
    sameness: z.string(),
    /** Makes the event part of a chain: it is recorded only if this is the `link` of its stream's last event of its type. */
    follows: z.string(),
    link: z.string(),
    /** Keeps an event that cannot follow as a conflict. Without this it is dropped, and its sender tries again. */
    keepIfStale: z.boolean(),
    /** The event is recorded only at this position of its stream. Otherwise it is dropped, and its sender tries again. */
    atPosition: z.int().min(0),
    /** Beside sealed content only: it was stored in the clear first, so backups may hold it. */
    sealedLate: z.boolean(),
    /** The digest that the sender gave for a recorded event's policy. */
    policyDigest: z.string(),
    /** Marks a recorded event that is read with its spellings put right, and gives the order of its dates if that was said. */
    spelling: z.enum(['loose', ...DATE_ORDERS]),
    /** Why a record was rejected. */
    fault: faultSchema,
    /** The size and digest of a rejected record that was too large to keep whole. */
    oversized: oversizedSchema,
    /** What a record is about, where its payload cannot say: the scenario of an empty report, say. */
    about: z.record(z.string(), z.union([z.string(), z.number()])),
  })
  .partial();
export type Details = z.infer<typeof detailsSchema>;

/** The part of a decision that stays readable when its payload is withheld. It holds codes, never speech. */
export const decisionHeaderSchema = z.strictObject({
  policyVersion: z.string(),
  action: z.string().nullable(),
  codes: z.array(z.string()),
});
export type DecisionHeader = z.infer<typeof decisionHeaderSchema>;

/** What the rates of calls need of an event whose payload is withheld. It holds ids and codes, never speech. */
export const factsSchema = z.record(z.string(), z.union([z.string(), z.boolean(), z.null(), z.array(z.string())]));
export type Facts = z.infer<typeof factsSchema>;

/** A piece of evidence that has been recognised, and has no id yet. */
export interface Draft {
  type: string;
  stream: string;
  /** Unique within the stream and type. */
  identity: string;
  /** The evidence's own time, if it has one. */
  occurredAt: string | null;
  decision?: DecisionHeader;
  details: Details;
  data: Buffer;
  /** The sender's reference to the person whom a call is about. It is stored only as a keyed digest. */
  subjectRef?: string;
  /** Made without a look at the ledger, so it is dropped where it would conflict. Never stored, or put on a topic. */
  isGuess?: boolean;
}

/** What stays in the clear of content that is encrypted. */
export interface Seal {
  keyId: string;
  /** Salted, and the salt is sealed, so it confirms no guess. */
  contentHash: string;
}

/** All that recording needs, so that it reads no clock and draws no random number. */
export interface Envelope extends Draft {
  id: string;
  receivedAt: string;
  submitter: string;
  salt: Buffer;
  facts?: Facts;
  /** Readers are given events opened, so they see this only on one that is erased. */
  seal?: Seal;
}

export interface LedgerEvent extends Envelope {
  shard: number;
  position: number;
  streamPosition: number;
  /** Set on a conflict: the id of the event that stands. */
  conflictsWith: string | null;
}

export const SALT_BYTES = 16;

export function streamName(kind: string, id: string): string {
  return `${kind}/${id}`;
}

/** The id in a stream's name, or null for a stream of another kind. */
export function streamId(kind: string, stream: string): string | null {
  return stream.startsWith(`${kind}/`) ? stream.slice(kind.length + 1) : null;
}

export const sessionStream = (id: string): string => streamName('session', id);
export const sessionOfStream = (stream: string): string | null => streamId('session', stream);
export const isSessionStream = (stream: string): boolean => sessionOfStream(stream) !== null;

export function payloadOf(event: Pick<Draft, 'data'>): unknown {
  return JSON.parse(event.data.toString());
}

/** Null if it does not fit: an event that did not pass through `admit` may hold anything, and must hide no other. */
export function readPayload<Payload>(event: Pick<Draft, 'data'>, schema: z.ZodType<Payload>): Payload | null {
  try {
    return schema.parse(payloadOf(event));
  } catch {
    return null;
  }
}
