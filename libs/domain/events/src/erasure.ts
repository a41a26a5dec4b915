import { z } from 'zod';
import { isSessionStream, readPayload, type Draft, type Envelope, type LedgerEvent } from './envelope.js';
import { REJECTION, REJECTIONS_STREAM } from './rejection.js';

/** Recording it destroys the data key that its identity names. Nothing of its `erasureScope` is recorded after it. */
export const ERASURE = 'probative.erasure';

const erasureSchema = z.object({
  /** The id of the event that ordered it. */
  order: z.string(),
  reason: z.string(),
  /** The rejection that it erases. Null when it erases all the sealed events of its stream. */
  event: z.string().nullable(),
  /** Backups from before it was sealed need no key, so no rotation reaches them. */
  onceInClear: z.boolean(),
});
export type ErasureRecord = z.infer<typeof erasureSchema>;

export interface Erasure extends ErasureRecord {
  eventId: string;
  stream: string;
  shard: number;
  position: number;
  submitter: string;
  at: string;
}

/** An erasure ends a session's stream, whatever key a later event has. Rejections share a stream, so there it ends one key. */
export const erasureScope = <KeyId extends string | undefined>(stream: string, keyId: KeyId): string | KeyId =>
  isSessionStream(stream) ? stream : keyId;

export const erasureLink = (stream: string, keyId: string): Pick<Draft, 'stream' | 'type' | 'identity'> => ({
  stream,
  type: ERASURE,
  identity: keyId,
});

export function erasureDraft(stream: string, keyId: string, record: ErasureRecord, atPosition?: number): Draft {
  const details = { sameness: keyId, atPosition };
  return { ...erasureLink(stream, keyId), occurredAt: null, details, data: Buffer.from(JSON.stringify(record)) };
}

export function erasureOf(event: LedgerEvent): Erasure | null {
  const record = event.type === ERASURE && event.conflictsWith === null && readPayload(event, erasureSchema);
  const { id: eventId, stream, shard, position, submitter, receivedAt: at } = event;
  return record ? { ...record, eventId, stream, shard, position, submitter, at } : null;
}

export const isErased = ({ seal }: Pick<Envelope, 'seal'>): boolean => seal !== undefined;

/** An erased event's content. Its leaf is all that is left. */
export const NO_CONTENT = { identity: '', details: {}, salt: Buffer.alloc(0), data: Buffer.alloc(0) };

/** A rejection that belongs to a campaign or an evaluation bears on a verdict, so it is never erased. */
export const isStrayRejection = ({ type, stream }: Pick<Draft, 'type' | 'stream'>): boolean =>
  type === REJECTION && stream.split('/')[0] === REJECTIONS_STREAM;
