import { describeScope, isComplete, streamOfScope, type ExportScope } from '#lib/domain/verifier';
import { ProbativeError, REJECTIONS_STREAM } from '#lib/domain/events';
import { streamKindOf } from '#lib/domain/kinds';
import type { StreamList } from './snapshot.js';

/** What was sent as evidence, valid or not. Profiles, policies and the ledger's records of its own work are not that. */
function isEvidence(stream: string): boolean {
  return streamKindOf(stream)?.role === 'evidence' || stream.split('/')[0] === REJECTIONS_STREAM;
}

function whyEmpty(scope: ExportScope, streams: StreamList): string {
  if (scope.kind === 'window') return ' No evidence has a time in that window, which is in UTC. Widen it.';
  const known = streams.some(({ name }) => name === streamOfScope(scope));
  return known ? ' It has a profile and no campaign or evaluation. Import those first.' : '';
}

/** An empty bundle would verify, and be taken for a clean result. Only a complete one proves that there is nothing. */
export function assertHoldsEvidence(scope: ExportScope, streams: StreamList): void {
  if (isComplete(scope) || streams.some(({ name }) => isEvidence(name))) return;
  throw new ProbativeError(
    'NOT_FOUND',
    `There is nothing to export for ${describeScope(scope)}.${whyEmpty(scope, streams)}`,
  );
}
