import type { VNode } from 'preact';
import { gql } from '#lib/domain/graphql';
import { consoleAddress } from '../frame/links.js';
import type { Form } from '../frame/page.js';
import { Field, ReasonFields, reasonIn } from '../parts/forms.js';
import type { SessionData } from '../policy/session-data.js';

const RETRACT = gql(`mutation ($session: ID, $event: ID, $reason: String!, $author: String) {
  retract(session: $session, event: $event, reason: $reason, author: $author) { eventId } }`);

const SUPERSEDE = gql(`mutation ($session: ID, $by: ID!, $reason: String!, $author: String) {
  supersede(session: $session, by: $by, reason: $reason, author: $author) { eventId } }`);

export function CorrectionForm({ id, withdrawal }: SessionData): VNode {
  const action = withdrawal ? 'Undo the correction' : 'Retract or supersede';
  return (
    <>
      <p>
        {withdrawal
          ? 'Undoing the correction makes the call count again. Both acts stay in the ledger.'
          : 'A retracted call counts in no rate, and stays in the ledger. To supersede it, first import the right version under another id.'}
      </p>
      <form class="fields" method="post" action="/correction" aria-label={action}>
        <input type="hidden" name="id" value={id} />
        {withdrawal ? (
          <input type="hidden" name="undo" value={withdrawal.eventId} />
        ) : (
          <Field label="Id of its replacement, if any" name="by" />
        )}
        <ReasonFields ofCall />
        <button>{action}</button>
      </form>
    </>
  );
}

export const correctionForm: Form = {
  path: '/correction',
  scope: 'triage',
  refused: 'The correction was not recorded',
  async submit(query, fields) {
    const [id, event, by] = [fields.get('id') ?? '', fields.get('undo'), fields.get('by')?.trim()];
    if (by) await query(SUPERSEDE, { session: id, by, ...reasonIn(fields) });
    else await query(RETRACT, { ...(event ? { event } : { session: id }), ...reasonIn(fields) });
    return consoleAddress({ page: 'session', id });
  },
};
