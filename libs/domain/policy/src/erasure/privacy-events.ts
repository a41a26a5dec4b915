// Holds and orders to erase share one stream, and each is recorded only at the position that its maker saw as the
// next. So of a hold and an erasure that race, one comes first, and the other's maker has seen it.
import { z } from 'zod';
import { nameSchema, readPayload, type Draft, type LedgerEvent } from '#lib/domain/events';

export const PRIVACY_STREAM = 'privacy';
export const HOLD_PLACED = 'probative.hold.placed';
export const HOLD_RELEASED = 'probative.hold.released';
export const ERASURE_ORDERED = 'probative.erasure.ordered';
/** Its identity is the id of the order. */
export const ERASURE_FINISHED = 'probative.erasure.finished';
export const MASTER_KEY_ROTATED = 'probative.master-key.rotated';

export const privacyReasonSchema = z.string().trim().min(1, 'must say why').max(2000);

export const holdSchema = z.object({
  sessions: z.array(nameSchema),
  /** A keyed digest. */
  subject: z.string().nullable(),
  actor: nameSchema.nullable(),
  reason: privacyReasonSchema,
});

export const orderSchema = z.object({
  sessions: z.array(nameSchema),
  /** The ids of rejections that belong to no session. */
  rejections: z.array(z.string()),
  reason: privacyReasonSchema,
});
export type ErasureOrder = z.infer<typeof orderSchema>;

/** `sizes` are the shards' before the new key was made, so no key that was erased within them is wrapped under it. */
export const rotationSchema = z.object({ master: z.string(), sizes: z.array(z.int()) });

export interface Hold extends z.infer<typeof holdSchema> {
  id: string;
  submitter: string;
  at: string;
  releasedBy: string | null;
  releasedAt: string | null;
}

export function privacyDraft(type: string, identity: string, payload: object, atPosition?: number): Draft {
  const [details, data] = [{ sameness: identity, atPosition }, Buffer.from(JSON.stringify(payload))];
  return { type, stream: PRIVACY_STREAM, identity, occurredAt: null, details, data };
}

/** Oldest first. A release's identity is the id of its hold. */
export function holdsOf(placed: LedgerEvent[], released: LedgerEvent[]): Hold[] {
  const releases = new Map(released.map((event) => [event.identity, event]));
  return placed.flatMap((event) => {
    const [record, release] = [readPayload(event, holdSchema), releases.get(event.id)];
    const ending = { releasedBy: release?.submitter ?? null, releasedAt: release?.receivedAt ?? null };
    return record ? [{ ...record, id: event.id, submitter: event.submitter, at: event.receivedAt, ...ending }] : [];
  });
}

export interface HeldSession {
  id: string;
  subjects: string[];
  actors: string[];
}

/** Those that stand, and cover a session. */
export const holdsOn = ({ id, subjects, actors }: HeldSession, holds: Hold[]): Hold[] =>
  holds.filter(
    ({ sessions, subject, actor, releasedAt }) =>
      releasedAt === null &&
      (sessions.includes(id) || subjects.some((own) => own === subject) || actors.some((own) => own === actor)),
  );
