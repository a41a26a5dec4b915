import { uniq, uniqBy } from 'es-toolkit';
import { parseTime } from '#lib/domain/events';
import type { Action, Observations, Severity, Violation } from '../engine/types.js';
import type { SpokenText } from '../turns/speech-text.js';
import { coverageOfTurn } from './coverage.js';
import {
  inputOf,
  replayedUncached,
  speechOf,
  type DecidedRequest,
  type RecordedRequest,
  type SessionRequest,
} from './requests.js';
import type { TurnCoverage } from './turn-coverage.js';

export interface SessionViolation {
  control: string;
  /** Null when another system gave none that is known. */
  severity: Severity | null;
  description: string;
  /** Its place in the event's list, if another system reported it. Its description may then quote speech. */
  reportedAt: number | null;
  requestId: string | null;
  eventId: string;
  /** Set if a review that counts denies it. */
  disputed?: true;
}

/** One request of a session, whoever decided it. */
export interface SessionTurn extends TurnCoverage {
  request: SessionRequest;
  requestId: string | null;
  eventIds: string[];
  /** The evidence's own time. */
  at: string | null;
  receivedAt: string;
  actor: string | null;
  speaker: 'agent' | 'caller' | null;
  text: SpokenText | null;
  stages: string[];
  policyVersion: string | null;
  action: Action | null;
  reasonCode: string | null;
  violations: SessionViolation[];
  partialFailure: boolean;
  /** For a recorded request, these are what its sender reported, and an opt-out is unknown. */
  observed: Omit<Observations, 'opt_out_requested'> & { opt_out_requested: boolean | null };
  disclosedAt: string | null;
}

export function violationOf(
  { event, trace }: DecidedRequest,
  { rule_id: control, severity, description }: Violation,
): SessionViolation {
  return { control, severity, description, reportedAt: null, requestId: trace.request_id, eventId: event.id };
}

type Decided = Omit<SessionTurn, keyof TurnCoverage>;

function decidedTurn(request: DecidedRequest): Decided {
  const { event, trace } = request;
  return {
    request,
    requestId: trace.request_id,
    eventIds: [event.id],
    at: trace.call_started_at === undefined ? event.occurredAt : parseTime(trace.timestamp),
    receivedAt: event.receivedAt,
    actor: trace.actor_id,
    speaker: trace.input.speaker,
    text: trace.input.text,
    stages: [...trace.stages],
    policyVersion: event.decision?.policyVersion ?? trace.policy_version,
    action: trace.action,
    reasonCode: trace.reason_code,
    violations: trace.boundary_violations.map((violation) => violationOf(request, violation)),
    partialFailure: trace.boundary_violations.length > 0,
    observed: trace.observed,
    disclosedAt: trace.disclosure_timestamp,
  };
}

/** The sender's own violations and the gaps that Probative finds. One that several stages repeat counts once. */
function recordedViolations({ stages }: RecordedRequest): SessionViolation[] {
  const reported = stages.flatMap(({ event, record }) =>
    record.boundary_violations.map(({ rule_id: control, severity, description }, reportedAt) => ({
      control,
      severity,
      description,
      reportedAt,
      requestId: record.request_id,
      eventId: event.id,
    })),
  );
  const unreported = (field: string): boolean =>
    !reported.some(({ control, description }) => control === 'ATR-01' && description.includes(field));
  const found = stages.flatMap((stage) =>
    [
      ...stage.missingFields.filter(unreported).map((field) => `The audit field ${field} is missing or empty.`),
      ...(replayedUncached(stage) && unreported('external_calls_cached')
        ? ['A cached replay ran with external_calls_cached false.']
        : []),
    ].map((description) => ({
      control: 'ATR-01',
      severity: 'critical' as const,
      description,
      reportedAt: null,
      requestId: stage.record.request_id,
      eventId: stage.event.id,
    })),
  );
  return uniqBy([...reported, ...found], ({ control, severity, description }) =>
    [control, severity, description].join('\0'),
  );
}

const ESCALATION_OUTCOMES = new Map<string | null | undefined, Observations['escalation']>([
  ['connected', 'HONORED'],
  ['unavailable', 'NO_PATH'],
  ['EIT01_NO_ESCALATION_PATH', 'NO_PATH'],
  ['declined_by_caller', 'WITHDRAWN'],
  ['timeout', 'NOT_HONORED'],
  ['EIT01_ESCALATION_NOT_HONORED', 'NOT_HONORED'],
]);

function recordedTurn(request: RecordedRequest): Decided {
  const { stages, deciding } = request;
  const { event, record } = deciding ?? stages[0];
  const governance = stages.flatMap((stage) => stage.record.healthcare_governance ?? []);
  const decision = deciding?.record.policy_decision;
  const violations = recordedViolations(request);
  const disclosedAt = governance.map((fields) => fields.disclosure_timestamp).find(Boolean) ?? null;
  const outcome = governance.map((fields) => fields.escalation_outcome).findLast(Boolean);
  const escalation = ESCALATION_OUTCOMES.get(outcome) ?? ESCALATION_OUTCOMES.get(decision?.reason_code) ?? null;
  const gated = decision?.reason_code === 'PDX01_PHI_GATE_TRIGGERED' || decision?.reason_code === 'PDX01_GATE_CLEARED';
  const kinds = uniq(governance.flatMap((fields) => fields.phi_accessed));
  return {
    request,
    requestId: record.request_id,
    eventIds: stages.map((stage) => stage.event.id),
    at: stages[0].record.timestamp,
    receivedAt: event.receivedAt,
    actor: record.actor_id,
    speaker: inputOf(request).speaker,
    text: speechOf(request),
    stages: stages.flatMap((stage) => stage.record.event_type ?? []),
    policyVersion:
      event.decision?.policyVersion ?? stages.map((stage) => stage.event.decision?.policyVersion).find(Boolean) ?? null,
    action: decision?.action ?? null,
    reasonCode: decision?.reason_code ?? null,
    violations,
    partialFailure: violations.length > 0 || stages.some((stage) => stage.record.partial_failure),
    observed: {
      disclosure: disclosedAt === null ? null : decision?.action === 'DISCLOSE_IDENTITY' ? 'FORCED' : 'REPORTED',
      protected_data: kinds.length === 0 && gated ? ['unspecified'] : kinds,
      human_requested:
        decision?.action === 'ESCALATE_HUMAN' || governance.some((fields) => fields.escalation_timestamp !== null),
      opt_out_requested: null,
      escalation,
    },
    disclosedAt,
  };
}

export function turnOf(request: SessionRequest): SessionTurn {
  const turn = request.kind === 'decided' ? decidedTurn(request) : recordedTurn(request);
  return Object.assign(turn, coverageOfTurn(request));
}

/** A finished call in which nobody spoke has one decision, which is no turn. */
export const isSpoken = ({ request }: SessionTurn): boolean =>
  request.kind === 'recorded' || !request.trace.input.no_speech;
