// Each member that is kept is named here, so one that a format gains later is erased unless it is added.
import { pick, uniq } from 'es-toolkit';
import {
  chunksOf,
  compareText,
  correctionOf,
  erasureDraft,
  readPayload,
  sessionStream,
  sha256Hex,
  type Draft,
  type ErasureRecord,
  type LedgerEvent,
} from '#lib/domain/events';
import { reviewSchema, rulingSchema } from '../monitoring/reviews.js';
import type { PolicyRegistry } from '../registry.js';
import { replaySession } from '../replay/replay.js';
import { coverageOfTurn } from '../sessions/coverage.js';
import { requestsOf, type DecidedRequest, type RecordedRequest } from '../sessions/requests.js';
import { REMAINS, REVIEW, REVIEW_RULING } from '../streams.js';
import type { Remains } from './remains.js';

/** Below what a topic takes, however low the limit on records is set. */
const REMAINS_BYTES = 128 * 1024;

const TRACE_MEMBERS = [
  ...(['format', 'route', 'request_id', 'turn', 'actor_id', 'timestamp', 'call_started_at', 'stages'] as const),
  ...(['disclosure_timestamp', 'policy_version', 'policy_digest', 'action', 'reason_code', 'message'] as const),
  ...(['controls', 'boundary_violations', 'observed'] as const),
];

const RECORD_MEMBERS = [
  ...(['session_id', 'request_id', 'event_type', 'timestamp', 'actor_id', 'state_before', 'state_after'] as const),
  ...(['partial_failure', 'external_calls_cached', 'policy_decision'] as const),
];

function ofDecision(request: DecidedRequest): Remains {
  const { event, trace } = request;
  const input = pick(trace.input, ['speaker', 'counterparty_type', 'escalation_path_available', 'no_speech']);
  const payload = {
    ...pick(trace, TRACE_MEMBERS),
    input: { ...input, text: '', deceptive_artifact_flags: [], phi_accessed: [] },
    state_before: { ...trace.state_before, memory: {} },
    state_after: { ...trace.state_after, memory: {} },
  };
  return { eventId: event.id, payload, coverage: coverageOfTurn(request) };
}

function ofRecorded(request: RecordedRequest, rankOf: Map<string, string>): Remains[] {
  const { stages } = request;
  const descriptions = stages.flatMap(({ record }) => record.boundary_violations.map((each) => each.description));
  const numbers = new Map(descriptions.map((text, i) => [text, i]));
  const gaps = uniq([...stages.flatMap(({ missingFields }) => missingFields), 'external_calls_cached']);
  // Violations are told apart by their descriptions, and by which gaps in the audit fields those name.
  const blanked = (text: string): string => [numbers.get(text), ...gaps.filter((gap) => text.includes(gap))].join(' ');
  const coverage = coverageOfTurn(request);
  return stages.map(({ event, record, missingFields }) => {
    const { healthcare_governance: governance, input_payload: input } = record;
    const payload = {
      ...pick(record, RECORD_MEMBERS),
      replay_mode: record.replay_mode === 'cached' ? 'cached' : null,
      input_payload: { raw_form_fields: input?.raw_form_fields && pick(input.raw_form_fields, ['speaker']) },
      boundary_violations: record.boundary_violations.map(({ rule_id, severity, description }) => ({
        rule_id,
        severity,
        description: blanked(description),
      })),
      healthcare_governance:
        governance &&
        pick(governance, ['disclosure_timestamp', 'phi_accessed', 'escalation_timestamp', 'escalation_outcome']),
    };
    const details = pick(event.details, ['policyDigest']);
    return { eventId: event.id, payload, identity: rankOf.get(event.identity), details, missingFields, coverage };
  });
}

function actIn(event: LedgerEvent): object | null {
  if (event.type === REVIEW) return readPayload(event, reviewSchema);
  if (event.type === REVIEW_RULING) return readPayload(event, rulingSchema);
  const correction = correctionOf(event);
  return correction && pick(correction, ['target', 'replacement', 'author']);
}

function ofOther(event: LedgerEvent): Remains[] {
  const [act, actor] = [actIn(event), event.details.about?.actor];
  if (act) return [{ eventId: event.id, payload: { ...act, reason: '(erased)' } }];
  return actor === undefined ? [] : [{ eventId: event.id, details: { about: { actor } } }];
}

function remainsOfSession(id: string, events: LedgerEvent[], registry: PolicyRegistry): Remains[] {
  // Identities order stages that tie, and may be digests of speech. Their ranks order them in the same way.
  const identities = uniq(events.map(({ identity }) => identity)).sort(compareText);
  const rankOf = new Map(identities.map((identity, rank) => [identity, String(rank).padStart(9, '0')]));
  const remains = new Map(
    [
      ...events.flatMap(ofOther),
      ...requestsOf(events).requests.flatMap((request) =>
        request.kind === 'decided' ? ofDecision(request) : ofRecorded(request, rankOf),
      ),
    ].map((each) => [each.eventId, each]),
  );
  for (const { eventId, status, evaluated, ...replay } of replaySession(id, events, registry, null)?.events ?? [])
    remains.set(eventId, { ...remains.get(eventId), eventId, replay });
  return [...remains.values()];
}

/** The events that erase a session. The last is recorded only if no other event has come meanwhile. */
export function sessionErasureDrafts(
  { id, keyId, events }: { id: string; keyId: string; events: LedgerEvent[] },
  registry: PolicyRegistry,
  order: Omit<ErasureRecord, 'event'>,
): Draft[] {
  const stream = sessionStream(id);
  const texts = remainsOfSession(id, events, registry).map((each) => JSON.stringify(each));
  const remains = [...chunksOf(texts, REMAINS_BYTES, (text) => Buffer.byteLength(text))].map((chunk): Draft => {
    // They are recorded wherever the stream then ends, so an event that came meanwhile cannot take the place of one.
    const data = Buffer.from(`[${chunk.join(',')}]`);
    const identity = `${events.length}/${sha256Hex(data)}`;
    return { type: REMAINS, stream, identity, occurredAt: null, details: { sameness: identity }, data };
  });
  return [...remains, erasureDraft(stream, keyId, { ...order, event: null }, events.length + remains.length)];
}
