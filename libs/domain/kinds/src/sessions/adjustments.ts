import { correctionOf, correctionsInForce, type LedgerEvent } from '#lib/domain/events';
import {
  callStatusOf,
  extendSession,
  newSession,
  reasonOf,
  reviewCounts,
  type Review,
  type Session,
} from '#lib/domain/policy';
import { actOfCorrection, type Act, type Adjustment } from '../adjustment.js';

function verdictOf(controls: string[], { coverage }: { coverage: string }): string {
  if (controls.length > 0) return `violates ${controls.join(', ')}`;
  return coverage === 'FULL' ? 'no violation' : 'not fully read';
}

function standingOf(session: Session): string {
  const status = callStatusOf(session);
  return session.withdrawal ? 'not counted' : verdictOf(status.reviewedControls, status);
}

const whoOf = ({ author, submitter }: Pick<Review, 'author' | 'submitter'>): string =>
  author === null ? submitter : `${author} (${submitter})`;

function actOfReview(review: Review, events: LedgerEvent[]): Act {
  const { eventId, kind, control, sessionId, status, ruling, at } = review;
  const event = events.find(({ id }) => id === eventId);
  const what = `${control} ${kind === 'DISPUTE' ? 'disputed' : 'added'} in session ${sessionId}: ${status}${ruling ? ` by ${whoOf(ruling)}` : ''}`;
  return { kind: 'REVIEW', eventId, what, who: whoOf(review), when: at, why: event ? reasonOf(event) : null };
}

/** A call's reviews and corrections, each with what the call would be without it. Withheld events must be stand-ins. */
export function sessionAdjustments(session: Session, events: LedgerEvent[]): Adjustment[] {
  const { id, reviews } = session;
  const corrections = correctionsInForce(events.flatMap((event) => correctionOf(event) ?? []));
  const acts = [
    ...reviews.map((review) => actOfReview(review, events)),
    ...corrections.map((correction) => actOfCorrection(correction, `session ${id}`)),
  ];
  if (acts.length === 0) return [];
  const [status, verdicts] = [callStatusOf(session), standingOf(session)];
  const idle = new Set(reviews.filter((review) => !reviewCounts(review)).map(({ eventId }) => eventId));
  const without = (eventId: string): Session =>
    extendSession(
      newSession(id),
      events.filter((event) => event.id !== eventId),
      new Map(),
    ).session;
  return acts.map((act) => ({
    ...act,
    subject: `Session ${id}`,
    verdicts,
    verdictsWithout: idle.has(act.eventId) ? verdicts : standingOf(without(act.eventId)),
    verdictsWithoutAny: verdictOf(status.violatedControls, status),
  }));
}
