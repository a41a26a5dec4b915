import type { VNode } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import { REVIEW_MUTATION, RULING_MUTATION, type CallData, type ReviewData } from '#lib/domain/graphql';
import { CONTROLS, REVIEW_KINDS, type ReviewKind } from '#lib/domain/policy';
import { oneOf, type Form, type Outcome } from '../frame/page.js';
import { useVisit } from '../frame/visit.js';
import { Allowed, Choice, Field, PostForm, ReasonFields, reasonIn } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import { words } from '../parts/values.js';

function ReviewForm(props: { id: string; kind: ReviewKind; controls: readonly string[]; action: string }): VNode {
  return (
    <Section title={props.action}>
      <PostForm action={reviewForm} name={props.action} hidden={{ id: props.id, kind: props.kind }}>
        <Choice label="Control" name="control" options={props.controls} blank="Choose" required />
        <Field label="Turn (empty: the whole call)" name="turn" />
        <ReasonFields ofCall />
        <button>{props.action}</button>
      </PostForm>
    </Section>
  );
}

export function ReviewForms({ id, reviewedControls }: CallData): VNode {
  return (
    <Allowed scope={reviewForm.scope}>
      {reviewedControls.length > 0 && (
        <ReviewForm id={id} kind="DISPUTE" controls={reviewedControls} action="Dispute a violation" />
      )}
      <ReviewForm id={id} kind="ADDITION" controls={CONTROLS} action="Add a missed violation" />
    </Allowed>
  );
}

export function RulingForm({ review }: { review: ReviewData }): VNode {
  const isOwn = useVisit()?.viewer.name === review.submitter;
  return (
    <PostForm action={rulingForm} name={`Rule on review ${review.eventId}`} hidden={{ review: review.eventId }}>
      {/* Enter in a field presses the first button, and must not approve. */}
      <button disabled hidden />
      <ReasonFields ofCall optional />
      {!isOwn && (
        <button name="ruling" value="approve">
          Approve
        </button>
      )}
      <button name="ruling" value="decline">
        {isOwn ? 'Take it back' : 'Decline'}
      </button>
    </PostForm>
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

const confirmed = ({ kind, control, sessionId, status }: ReviewData): Outcome => ({
  done: `The ${words(kind)} of ${control} in ${sessionId} ${status === 'PENDING' ? 'awaits approval' : status === 'UNAPPROVED' ? 'counts, with no approval' : `is ${words(status)}`}.`,
});

export const reviewForm: Form = {
  path: '/review',
  scope: 'triage',
  async submit(query, fields) {
    const { review } = await query(REVIEW_MUTATION, {
      sessionId: fields.get('id') ?? '',
      kind: chosen(Object.keys(REVIEW_KINDS) as ReviewKind[], fields, 'kind'),
      control: fields.get('control') ?? '',
      turn: turnIn(fields),
      ...reasonIn(fields),
    });
    return confirmed(review);
  },
};

export const rulingForm: Form = {
  path: '/ruling',
  scope: 'triage',
  async submit(query, fields) {
    const { reason, author } = reasonIn(fields);
    const { review } = await query(RULING_MUTATION, {
      review: fields.get('review') ?? '',
      approve: chosen(['approve', 'decline'], fields, 'ruling') === 'approve',
      reason: reason.trim() || null,
      author,
    });
    return confirmed(review);
  },
};
