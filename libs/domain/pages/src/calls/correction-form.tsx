import type { VNode } from 'preact';
import { gql } from '#lib/domain/graphql';
import type { Form } from '../frame/page.js';
import { Allowed, Field, PostForm, ReasonFields, reasonIn } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import type { SessionData } from '../policy/session-data.js';

const RETRACT = gql(`mutation ($session: ID, $event: ID, $reason: String!, $author: String) {
  retract(session: $session, event: $event, reason: $reason, author: $author) { eventId } }`);

const SUPERSEDE = gql(`mutation ($session: ID, $by: ID!, $reason: String!, $author: String) {
  supersede(session: $session, by: $by, reason: $reason, author: $author) { eventId } }`);

export function CorrectionForm({ id, withdrawal }: SessionData): VNode {
  const action = withdrawal ? 'Undo the correction' : 'Retract or supersede';
  return (
    <Allowed scope={correctionForm.scope}>
      <Section title="Correct the call">
        <p>
          {withdrawal
            ? 'Undoing the correction makes the call count again. Both acts stay in the ledger.'
            : 'A retracted call counts in no rate, and stays in the ledger. To supersede it, first import the right version under another id.'}
        </p>
        <PostForm action={correctionForm} name={action} hidden={{ id, undo: withdrawal?.eventId }}>
          {!withdrawal && <Field label="Id of its replacement, if any" name="by" />}
          <ReasonFields ofCall />
          <button>{action}</button>
        </PostForm>
      </Section>
    </Allowed>
  );
}

export const correctionForm: Form = {
  path: '/correction',
  scope: 'triage',
  async submit(query, fields) {
    const [id, event, by] = [fields.get('id') ?? '', fields.get('undo'), fields.get('by')?.trim()];
    if (by) await query(SUPERSEDE, { session: id, by, ...reasonIn(fields) });
    else await query(RETRACT, { ...(event ? { event } : { session: id }), ...reasonIn(fields) });
    return { done: event ? 'The correction is undone.' : `The call is ${by ? 'superseded' : 'retracted'}.` };
  },
};
