import type { VNode } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import { REVIEW_MUTATION, RULING_MUTATION, type CallData, type ReviewData } from '#lib/domain/graphql';
import { CONTROLS, REVIEW_KINDS, type ReviewKind } from '#lib/domain/policy';
import { consoleAddress, withQuery } from '../frame/links.js';
import { oneOf, type Form } from '../frame/page.js';
import { Choice, Field, ReasonFields, reasonIn } from '../parts/forms.js';
import { Section } from '../parts/layout.js';

function ReviewForm(props: { id: string; kind: ReviewKind; controls: readonly string[]; action: string }): VNode {
  return (
    <Section title={props.action}>
      {' '}
      <form class="fields" method="post" action="/review" aria-label={props.action}>
        <input type="hidden" name="id" value={props.id} />
        <input type="hidden" name="kind" value={props.kind} />
        <Choice label="Control" name="control" options={props.controls} blank="Choose" required />
        <Field label="Turn (empty: the whole call)" name="turn" />
        <ReasonFields ofCall />
        <button>{props.action}</button>
      </form>
    </Section>
  );
}

export function ReviewForms({ id, reviewedControls }: CallData): VNode {
  return (
    <>
      {reviewedControls.length > 0 && (
        <ReviewForm id={id} kind="DISPUTE" controls={reviewedControls} action="Dispute a violation" />
      )}
      <ReviewForm id={id} kind="ADDITION" controls={CONTROLS} action="Add a missed violation" />
    </>
  );
}

export function RulingForm({ review, back }: { review: ReviewData; back: 'call' | 'queue' }): VNode {
  return (
    <form class="fields" method="post" action="/ruling">
      <input type="hidden" name="review" value={review.eventId} />
      <input type="hidden" name="back" value={back} />
      {/* Enter in a field presses the first button, and must not approve. */}
      <button disabled hidden />
      <ReasonFields ofCall optional />
      <button name="ruling" value="approve">
        Approve
      </button>
      <button name="ruling" value="decline">
        Decline
      </button>
    </form>
  );
}

function turnIn(fields: URLSearchParams): number | null {
  const turn = fields.get('turn')?.trim();
  if (!turn) return null;
  if (/^\d{1,9}$/.test(turn)) return Number(turn);
  throw new ProbativeError('BAD_INPUT', 'The turn must be a number such as 3, or empty for the whole call.');
}

function chosen<Value extends string>(choices: Value[], fields: URLSearchParams, name: string): Value {
  const value = oneOf(choices, fields.get(name));
  if (value) return value;
  throw new ProbativeError('BAD_INPUT', `The ${name} must be one of ${choices.join(', ')}.`);
}

const reviewsOfCall = (id: string): string => `${consoleAddress({ page: 'session', id })}#reviews`;

export const reviewForm: Form = {
  path: '/review',
  scope: 'triage',
  refused: 'The review was not recorded',
  async submit(query, fields) {
    const { review } = await query(REVIEW_MUTATION, {
      sessionId: fields.get('id') ?? '',
      kind: chosen(Object.keys(REVIEW_KINDS) as ReviewKind[], fields, 'kind'),
      control: fields.get('control') ?? '',
      turn: turnIn(fields),
      ...reasonIn(fields),
    });
    return reviewsOfCall(review.sessionId);
  },
};

export const rulingForm: Form = {
  path: '/ruling',
  scope: 'triage',
  refused: 'Your ruling was not recorded',
  async submit(query, fields) {
    const { reason, author } = reasonIn(fields);
    const { review } = await query(RULING_MUTATION, {
      review: fields.get('review') ?? '',
      approve: chosen(['approve', 'decline'], fields, 'ruling') === 'approve',
      reason: reason.trim() || null,
      author,
    });
    return fields.get('back') === 'call'
      ? reviewsOfCall(review.sessionId)
      : withQuery('/reviews', { call: review.sessionId, ruled: review.eventId });
  },
};
