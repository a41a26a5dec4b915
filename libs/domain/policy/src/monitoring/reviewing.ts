import { isEqual, uniq } from 'es-toolkit';
import type { z } from 'zod';
import {
  canonicalJson,
  describeIssues,
  ProbativeError,
  sessionStream,
  sha256Hex,
  type Draft,
} from '#lib/domain/events';
import { CONTROLS } from '../engine/types.js';
import type { SessionStep } from '../sessions/session.js';
import { REVIEW, REVIEW_RULING } from '../streams.js';
import { reviewSchema, rulingSchema, standingAdditions, type Review, type ReviewKind } from './reviews.js';

export interface ReviewRequest {
  kind: ReviewKind;
  control: string;
  /** From 1. Without it, a dispute covers the control's violations in the whole call so far. */
  turn: number | null;
  reason: string;
  author: string | null;
}

const refusal = (message: string): ProbativeError => new ProbativeError('BAD_INPUT', message);

function bytesOf<Record>(schema: z.ZodType<Record>, record: Record): Buffer {
  const parsed = schema.safeParse(record);
  if (parsed.success) return Buffer.from(canonicalJson(parsed.data));
  const { path, message } = describeIssues(parsed.error);
  throw refusal(`Invalid ${path.join('.')}: ${message}.`);
}

/** The events that a review is about. `whole` is the fold of the session's whole stream. */
function eventsUnder({ kind, control, turn: number }: ReviewRequest, { session, turns }: SessionStep): string[] {
  const where = `${number === null ? 'Session' : `Turn ${number} of session`} "${session.id}"`;
  const chosen = turns.filter((turn) => number === null || turn.number === number);
  if (number !== null && chosen.length === 0) throw refusal(`Session "${session.id}" has no turn ${number}.`);
  const turnEvents = number === null ? [] : chosen.flatMap(({ eventIds }) => eventIds);
  const added = standingAdditions(session.reviews).filter(
    ({ eventIds }) => number === null || eventIds.some((id) => turnEvents.includes(id)),
  );
  const standing = [
    ...chosen.flatMap(({ violations }) => violations.filter(({ disputed }) => !disputed)),
    ...added,
  ].filter((violation) => violation.control === control);
  if (kind === 'DISPUTE' && standing.length === 0)
    throw refusal(`${where} has no violation of ${control} that still stands.`);
  if (kind === 'DISPUTE') return uniq(standing.map(({ eventId }) => eventId));
  if (!CONTROLS.some((known) => known === control)) throw refusal(`The control must be one of ${CONTROLS.join(', ')}.`);
  if (standing.length > 0) throw refusal(`${where} already has a violation of ${control}.`);
  return turnEvents.slice(0, 1);
}

/** While the same review awaits approval, asking for it again gives a duplicate. */
export function reviewDraft(whole: SessionStep, given: ReviewRequest, unapproved: boolean): Draft {
  const { id, reviews, withdrawal, summary } = whole.session;
  if (withdrawal) throw refusal(`Session "${id}" is retracted or superseded, so it counts in no rate.`);
  if (summary.cells.length === 0) throw refusal(`Session "${id}" holds only rejected records. Send the call again.`);
  const control = CONTROLS.find((known) => known === given.control.trim().toUpperCase()) ?? given.control;
  const subject = { kind: given.kind, control, events: eventsUnder({ ...given, control }, whole) };
  const earlier = reviews.filter(
    ({ kind, control, eventIds: events, status }) =>
      status !== 'PENDING' && isEqual({ kind, control, events }, subject),
  );
  const identity = `${sha256Hex(canonicalJson(subject))}/${earlier.length}`;
  const data = bytesOf(reviewSchema, { ...subject, reason: given.reason, author: given.author, unapproved });
  return { type: REVIEW, stream: sessionStream(id), identity, occurredAt: null, details: { sameness: identity }, data };
}

export type RulingRequest = Omit<z.infer<typeof rulingSchema>, 'review'>;

/** A review is ruled on once. Of two people who rule at the same moment, the first stands and the second stores nothing. */
export function rulingDraft(review: Review, request: RulingRequest, submitter: string): Draft {
  const { eventId, sessionId, status } = review;
  if (status !== 'PENDING' && status !== (request.approved ? 'APPROVED' : 'DECLINED'))
    throw new ProbativeError(
      'CONFLICT',
      `The review is already ${status}. To change what it did, make another review.`,
    );
  if (request.approved && submitter === review.submitter)
    throw new ProbativeError(
      'FORBIDDEN',
      `${submitter} made this review, so someone with another credential must approve it.`,
    );
  const data = bytesOf(rulingSchema, { ...request, review: eventId });
  const details = { sameness: eventId };
  return { type: REVIEW_RULING, stream: sessionStream(sessionId), identity: eventId, occurredAt: null, details, data };
}
