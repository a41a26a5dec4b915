import { countOf } from '#lib/domain/events';
import { EVENT_REPLAY, type ReplayWithProblems, type ResultOf } from '#lib/domain/graphql';

const LISTED_EVENTS = 5;

function describeEvent(event: ResultOf<typeof EVENT_REPLAY>): string[] {
  const { eventId, requestId, stage, status, failure, differences } = event;
  return [
    `  ${requestId ?? eventId}${stage === null ? '' : ` ${stage}`}: ${status}${failure === null ? '' : `. ${failure}`}`,
    ...differences.map(({ field, recorded, replayed }) =>
      recorded === replayed
        ? `    ${field} differs`
        : `    ${field}: stored ${recorded ?? 'nothing'}, replayed ${replayed ?? 'nothing'}`,
    ),
  ];
}

export function describeReplay(replay: ReplayWithProblems): string[] {
  const { sessionId, status, evaluated, policyVersions, mismatches, problemCount } = replay;
  if (status === 'ERASED') return [`${sessionId}: ERASED (its speech is gone, so nothing was decided again)`];
  const listed = replay.problems.nodes.slice(0, LISTED_EVENTS);
  return [
    `${sessionId}: ${status} (${countOf(evaluated, 'decision')} evaluated; ${replay.spansVersions ? 'spans versions' : 'version'} ${policyVersions.join(', ') || 'unknown'})`,
    ...mismatches.map(({ message }) => `  Policy version mismatch, so not evaluated: ${message}`),
    ...listed.flatMap(describeEvent),
    ...(problemCount > listed.length ? [`  and ${countOf(problemCount - listed.length, 'more event')}`] : []),
  ];
}
