import { z } from 'zod';
import { nameSchema, readPayload, type LedgerEvent } from '#lib/domain/events';
import { REVIEW, REVIEW_RULING } from '../streams.js';
import { codeSchema } from '../turns/turn-request.js';

export const REVIEW_KINDS = {
  DISPUTE: 'The violation did not happen.',
  ADDITION: 'A violation happened, and the engine missed it.',
} as const;
export type ReviewKind = keyof typeof REVIEW_KINDS;

export const REVIEW_STATUSES = {
  PENDING: 'It awaits another person, and does not count yet.',
  APPROVED: 'Another principal approved it, so it counts.',
  UNAPPROVED: 'It counts with no approval, because the server had no credentials to tell people apart.',
  DECLINED: 'It was declined or taken back, and does not count.',
} as const;
export type ReviewStatus = keyof typeof REVIEW_STATUSES;

const reason = z.string().trim().max(2000);
/** The person, when the submitter is a shared credential. */
const author = nameSchema.nullable();

export const reviewSchema = z.strictObject({
  kind: z.enum(Object.keys(REVIEW_KINDS) as ReviewKind[]),
  control: codeSchema,
  /** For a dispute, the events whose violations of the control it denies. For an addition, the turn's, if it names one. */
  events: z.array(z.string()),
  reason: reason.min(1, 'a review needs a reason'),
  author,
  unapproved: z.boolean(),
});

export const rulingSchema = z.strictObject({
  review: z.string(),
  approved: z.boolean(),
  reason: reason.nullable(),
  author,
});

/** Who did something, and when. The reason stays in the event, since it may quote speech. */
export interface Act {
  eventId: string;
  submitter: string;
  author: string | null;
  at: string;
}

export interface Review extends Act {
  sessionId: string;
  kind: ReviewKind;
  control: string;
  eventIds: string[];
  status: ReviewStatus;
  /** Its approval, or the act that declined it. */
  ruling: Act | null;
}

const actOf = ({ id, submitter, receivedAt }: LedgerEvent, author: string | null): Act => ({
  eventId: id,
  submitter,
  author,
  at: receivedAt,
});

/** Oldest first. An approval by the review's own submitter counts for nothing, however it got into the ledger. */
export function reviewsOf(sessionId: string, events: LedgerEvent[]): Review[] {
  const reviews = new Map<string, Review>();
  for (const event of events.filter(({ conflictsWith }) => conflictsWith === null)) {
    const record = event.type === REVIEW && readPayload(event, reviewSchema);
    if (record) {
      const { kind, control, events: eventIds, unapproved } = record;
      const status = unapproved ? 'UNAPPROVED' : 'PENDING';
      reviews.set(event.id, {
        ...actOf(event, record.author),
        sessionId,
        kind,
        control,
        eventIds,
        status,
        ruling: null,
      });
    }
    const ruling = event.type === REVIEW_RULING && readPayload(event, rulingSchema);
    const review = ruling && reviews.get(ruling.review);
    if (!ruling || !review || review.status !== 'PENDING') continue;
    if (ruling.approved && event.submitter === review.submitter) continue;
    Object.assign(review, { status: ruling.approved ? 'APPROVED' : 'DECLINED', ruling: actOf(event, ruling.author) });
  }
  return [...reviews.values()];
}

export const counts = ({ status }: Review): boolean => status === 'APPROVED' || status === 'UNAPPROVED';

/** Tells whether a review that counts denies a violation. An added violation's event is its review. */
export function disputeFinder(reviews: Review[]): (violation: { control: string; eventId: string }) => boolean {
  const disputes = reviews.filter((review) => review.kind === 'DISPUTE' && counts(review));
  const denied = new Set(disputes.flatMap(({ control, eventIds }) => eventIds.map((id) => `${control} ${id}`)));
  return ({ control, eventId }) => denied.size > 0 && denied.has(`${control} ${eventId}`);
}

/** The violations that people have added, and nobody has since disputed. */
export function standingAdditions(reviews: Review[]): Review[] {
  const isDisputed = disputeFinder(reviews);
  return reviews.filter((review) => review.kind === 'ADDITION' && counts(review) && !isDisputed(review));
}

/** Why a review, a ruling or a correction was made. */
export const reasonOf = (event: LedgerEvent): string | null =>
  readPayload(event, z.object({ reason: z.string() }))?.reason ?? null;
