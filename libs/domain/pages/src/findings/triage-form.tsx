import { compact, uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, ProbativeError } from '#lib/domain/events';
import { FINDING_CLASSES } from '#lib/domain/findings';
import { TRIAGE_MUTATION, type FindingData } from '#lib/domain/graphql';
import { oneOf, type Form } from '../frame/page.js';
import { Choice, ReasonFields, reasonIn, Tick } from '../parts/forms.js';
import { words } from '../parts/values.js';

export function TriageFields({
  findings,
  action,
}: {
  findings: Pick<FindingData, 'source' | 'status'>[];
  action: string;
}): VNode {
  const ofSessions = findings.filter(({ source }) => source === 'SESSIONS');
  const resolvable = ofSessions.length > 0;
  return (
    <div class="fields">
      <Choice
        label="New class"
        name="class"
        options={FINDING_CLASSES}
        blank="Unchanged"
        required={!resolvable}
        nameOf={words}
      />
      <ReasonFields />
      {resolvable && <Tick label="Resolve (findings of sessions only)" name="resolve" />}
      {ofSessions.some(({ status }) => status === 'RESOLVED') && (
        <Tick label="Reopen: undo the resolve" name="reopen" />
      )}
      <button>{action}</button>
    </div>
  );
}

export const triageForm: Form = {
  path: '/triage',
  scope: 'triage',
  async submit(query, fields) {
    const fingerprints = uniq(fields.getAll('fingerprint'));
    if (fingerprints.length === 0) throw new ProbativeError('BAD_INPUT', 'Tick at least one finding.');
    const decision = {
      class: oneOf(FINDING_CLASSES, fields.get('class')),
      resolve: fields.has('resolve'),
      reopen: fields.has('reopen'),
    };
    await query(TRIAGE_MUTATION, { fingerprints, ...decision, ...reasonIn(fields) });
    const changes = [
      decision.class && `classed as ${words(decision.class)}`,
      decision.resolve && 'resolved',
      decision.reopen && 'reopened',
    ];
    return { done: `Triaged ${countOf(fingerprints.length, 'finding')}: ${compact(changes).join(', ')}.` };
  },
};
