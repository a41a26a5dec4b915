import { compareNaturally, compareText, groupBy, isObject, type LedgerEvent } from '#lib/domain/events';
import type { EngineInput } from '../engine/types.js';
import { remainsOf } from '../erasure/remains.js';
import { recordedSchema, recordedValueOf, type RecordedEvent } from '../reading/recorded-events.js';
import { RECORDED_STAGES } from '../reading/respelling.js';
import { DECISION, RECORDED } from '../streams.js';
import { missingAuditFields } from '../turns/audit-fields.js';
import { cleanSpeech } from '../turns/speech-text.js';
import { traceOf, type Trace } from '../turns/trace.js';

export interface DecidedRequest {
  kind: 'decided';
  event: LedgerEvent;
  trace: Trace;
}

export interface RecordedStage {
  event: LedgerEvent;
  record: RecordedEvent;
  missingFields: string[];
}

/** The stages that another system recorded for one request, in order. */
export interface RecordedRequest {
  kind: 'recorded';
  stages: [RecordedStage, ...RecordedStage[]];
  /** The stage that holds the decision. */
  deciding: RecordedStage | null;
}

export type SessionRequest = DecidedRequest | RecordedRequest;

export interface SessionRequests {
  /** Recorded requests in order of time, then Probative's own decisions in the order in which they were made. */
  requests: SessionRequest[];
  /** Events of a session's kinds that this version cannot read. */
  unreadable: LedgerEvent[];
}

const STAGE_ORDER: (string | null)[] = RECORDED_STAGES;

function stageOf(event: LedgerEvent): RecordedStage | null {
  try {
    const value = recordedValueOf(event);
    if (!isObject(value)) return null;
    const missingFields = remainsOf(event)?.missingFields ?? missingAuditFields(value);
    return { event, record: recordedSchema.parse(value), missingFields };
  } catch {
    return null;
  }
}

/** By time, request and stage. An event with no time goes last. */
function compareStages(a: RecordedStage, b: RecordedStage): number {
  return (
    compareText(a.record.timestamp ?? '~', b.record.timestamp ?? '~') ||
    compareNaturally(a.record.request_id ?? '', b.record.request_id ?? '') ||
    STAGE_ORDER.indexOf(a.record.event_type) - STAGE_ORDER.indexOf(b.record.event_type) ||
    compareText(a.event.identity, b.event.identity)
  );
}

function recordedRequests(stages: RecordedStage[]): RecordedRequest[] {
  const groups = groupBy(stages.sort(compareStages), ({ record, event }) => record.request_id ?? `\0${event.identity}`);
  return [...groups.values()]
    .map((group): RecordedRequest => {
      const decided = group.filter(({ record }) => record.policy_decision);
      return {
        kind: 'recorded',
        stages: group,
        deciding: decided.find(({ record }) => record.event_type === 'POLICY') ?? decided[0] ?? null,
      };
    })
    .sort((a, b) => compareStages(a.deciding ?? a.stages[0], b.deciding ?? b.stages[0]));
}

/** Reads one session's stream. Conflicts and rejections are no part of its story. */
export function requestsOf(events: LedgerEvent[]): SessionRequests {
  const decided: DecidedRequest[] = [];
  const stages: RecordedStage[] = [];
  const unreadable: LedgerEvent[] = [];
  for (const event of events.filter(({ conflictsWith }) => conflictsWith === null)) {
    const trace = event.type === DECISION && traceOf(event);
    const stage = event.type === RECORDED && stageOf(event);
    if (trace) decided.push({ kind: 'decided', event, trace });
    else if (stage) stages.push(stage);
    else if (trace === null || stage === null) unreadable.push(event);
  }
  return { requests: [...recordedRequests(stages), ...decided], unreadable };
}

export const eventsOfRequest = (request: SessionRequest): LedgerEvent[] =>
  request.kind === 'decided' ? [request.event] : request.stages.map(({ event }) => event);

/** The first value that a request had by the time of its decision, looking at the deciding stage first. */
function known<Value>(
  { stages, deciding }: RecordedRequest,
  pick: (record: RecordedEvent) => Value | null | undefined,
): Value | null {
  const before = deciding ? stages.slice(0, stages.indexOf(deciding) + 1).reverse() : stages;
  return before.map(({ record }) => pick(record)).find((value) => value !== null && value !== undefined) ?? null;
}

export function speechOf(request: RecordedRequest): string | null {
  const text =
    known(request, (record) => record.input_payload?.speech_text) ??
    known(request, (record) => record.input_payload?.raw_form_fields?.SpeechResult);
  return text === null ? null : cleanSpeech(text);
}

/** What the engine is given for a request, in replay and in a backtest. */
export function inputOf(request: SessionRequest): EngineInput {
  if (request.kind === 'decided') return request.trace.input;
  const governance = known(request, (record) => record.healthcare_governance);
  const form = known(request, (record) => record.input_payload?.raw_form_fields);
  // Unless a form field says whether there was a path, the record's own word is all there is to go by.
  const noPath =
    governance?.escalation_outcome === 'unavailable' ||
    request.deciding?.record.policy_decision?.reason_code === 'EIT01_NO_ESCALATION_PATH';
  return {
    text: speechOf(request) ?? '',
    counterparty_type: known(request, (record) => record.counterparty_type),
    speaker: form?.speaker ?? null,
    escalation_path_available: form?.escalation_path_available ?? !noPath,
    can_force_disclosure: form?.can_force_disclosure ?? false,
    disclosure_reported: Boolean(governance?.disclosure_timestamp),
    identity_assertion_text: governance?.identity_assertion_text ?? null,
    deceptive_artifact_flags: governance?.deceptive_artifact_flags ?? [],
    phi_accessed: governance?.phi_accessed ?? [],
    escalation_outcome: governance?.escalation_outcome ?? null,
    missing_audit_fields: request.deciding?.missingFields ?? [],
  };
}

/** A replay that called out may not have seen what the original saw. */
export function replayedUncached({ record }: RecordedStage): boolean {
  return record.replay_mode === 'cached' && record.external_calls_cached === false;
}
