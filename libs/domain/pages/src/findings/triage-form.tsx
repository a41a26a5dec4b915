import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import { FINDING_CLASSES, isFingerprint } from '#lib/domain/findings';
import { TRIAGE_MUTATION, type FindingData } from '#lib/domain/graphql';
import { consoleAddress, withQuery } from '../frame/links.js';
import { oneOf, type Form } from '../frame/page.js';
import { Choice, ReasonFields, reasonIn, Tick } from '../parts/forms.js';

export function TriageFields({ findings, action }: { findings: FindingData[]; action: string }): VNode {
  const ofSessions = findings.filter(({ source }) => source === 'SESSIONS');
  const resolvable = ofSessions.length > 0;
  return (
    <div class="fields">
      <Choice label="New class" name="class" options={FINDING_CLASSES} blank="Unchanged" required={!resolvable} />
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
    const [fingerprint] = fingerprints.filter(isFingerprint);
    if (fingerprint === undefined) throw new ProbativeError('BAD_INPUT', 'Tick at least one finding.');
    await query(TRIAGE_MUTATION, {
      fingerprints,
      class: oneOf(FINDING_CLASSES, fields.get('class')),
      resolve: fields.has('resolve'),
      reopen: fields.has('reopen'),
      ...reasonIn(fields),
    });
    const list = fields.get('list');
    return list === null
      ? consoleAddress({ page: 'finding', fingerprint })
      : withQuery('/findings', Object.fromEntries(new URLSearchParams(list)));
  },
};
