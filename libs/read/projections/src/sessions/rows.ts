import { sumBy } from 'es-toolkit';
import { RULES_REVISION, sessionAnswer, type SessionTurnAnswer } from '#lib/domain/answers';
import type { LedgerEvent } from '#lib/domain/events';
import { awaitedPolicies, readOf, type Review, type SessionStep } from '#lib/domain/policy';
import { tagsOfSession } from './tags.js';

export type Row = Record<string, unknown>;

export function sessionRow({ session, events }: SessionStep): Row {
  const answer = sessionAnswer(session);
  const awaited = awaitedPolicies(session.replay);
  return {
    id: session.id,
    event_count: session.eventCount,
    last_event_id: events.at(-1)?.id,
    rules_revision: RULES_REVISION,
    began_at: answer.beganAt,
    standing: answer.standing,
    coverage: answer.coverage,
    violated_controls: answer.violatedControls,
    reviewed_controls: answer.reviewedControls,
    tags: tagsOfSession(session),
    awaited_policies: awaited.length > 0 ? awaited : null,
    started_at: answer.startedAt,
    turn_count: answer.turnCount,
    violation_count: sumBy(answer.violationCounts, ({ count }) => count),
    actors: answer.actors,
    policy_versions: answer.policyVersions,
    disclosure: answer.disclosure?.how,
    seconds_to_disclosure: answer.disclosure?.secondsFromStart,
    disclosed_before_protected_data: answer.disclosedBeforeProtectedData,
    human_requested: answer.humanRequests.length > 0,
    opt_out_requested: answer.optOutRequested,
    replay_status: answer.replay?.status,
    last_received_at: events.at(-1)?.receivedAt,
    erased: session.erasure !== null,
    session: JSON.stringify(session),
  };
}

export function turnRow(turn: SessionTurnAnswer): Row {
  const violations = turn.violations.map(({ control, severity, disputed, eventIds }) => ({
    control,
    severity,
    disputed,
    event_id: eventIds[0],
  }));
  return {
    session_id: turn.sessionId,
    number: turn.number,
    last_event_id: turn.eventIds.at(-1),
    rules_revision: RULES_REVISION,
    request_id: turn.requestId,
    at: turn.at,
    received_at: turn.receivedAt,
    recorded: turn.recorded,
    actor: turn.actor,
    speaker: turn.speaker,
    policy_version: turn.policyVersion,
    action: turn.action,
    reason_code: turn.reasonCode,
    partial_failure: turn.partialFailure,
    violations: violations.length > 0 ? violations : null,
    answer: JSON.stringify(turn),
  };
}

export function readRows(event: LedgerEvent): Row[] {
  const read = readOf(event);
  if (!read) return [];
  const { eventId, reader, at, route, streams } = read;
  return streams.map((stream) => ({ stream, at, event_id: eventId, reader, route }));
}

export function reviewRow(review: Review): Row {
  const { eventId, sessionId, status, at } = review;
  return { id: eventId, session_id: sessionId, status, at, review: JSON.stringify(review) };
}
