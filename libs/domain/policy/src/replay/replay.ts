import { uniq, uniqBy } from 'es-toolkit';
import { extended, isErased, type LedgerEvent } from '#lib/domain/events';
import { decide } from '../engine/decide.js';
import { INITIAL_STATE, type SessionState } from '../engine/types.js';
import { remainsOf, withStandIns } from '../erasure/remains.js';
import type { PolicyRegistry } from '../registry.js';
import {
  eventsOfRequest,
  inputOf,
  replayedUncached,
  requestsOf,
  type DecidedRequest,
  type RecordedRequest,
  type SessionRequests,
} from '../sessions/requests.js';
import { recordedDifferences, traceDifferences, type Difference } from './differences.js';
import { stateFor, statePast } from './states.js';
import { checkVersion, type VersionMismatch } from './version-check.js';

/** Worst first. */
export const REPLAY_STATUSES = ['FAIL', 'VERSION_MISMATCH', 'DIVERGED', 'ERASED', 'MATCH'] as const;
export type ReplayStatus = (typeof REPLAY_STATUSES)[number];

export interface EventReplay {
  eventId: string;
  requestId: string | null;
  /** Null for a trace, which holds all stages. */
  stage: string | null;
  policyVersion: string | null;
  status: ReplayStatus;
  /** Whether a decision was made again. A stage that holds none has only its version checked. */
  evaluated: boolean;
  mismatch: VersionMismatch | null;
  differences: Difference[];
  /** Why the status is FAIL. */
  failure: string | null;
}

export interface ReplaySummary {
  sessionId: string;
  /** The worst of its events'. */
  status: ReplayStatus;
  askedVersion: string | null;
  policyVersions: string[];
  spansVersions: boolean;
  /** How many decisions were made again. A MATCH with none proves little. */
  evaluated: number;
  problemCount: number;
  /** Each distinct one. */
  mismatches: VersionMismatch[];
}

export interface SessionReplay extends ReplaySummary {
  events: EventReplay[];
}

/** A replay that later decisions can extend. */
export interface ReplayProgress extends Pick<
  ReplaySummary,
  'policyVersions' | 'evaluated' | 'problemCount' | 'mismatches'
> {
  /** Null until there is an event to replay. */
  status: ReplayStatus | null;
  /** After the last of Probative's own decisions. */
  state: SessionState;
}

export const NO_REPLAY: ReplayProgress = {
  status: null,
  policyVersions: [],
  evaluated: 0,
  problemCount: 0,
  mismatches: [],
  state: INITIAL_STATE,
};

interface Context {
  asked: string | null;
  registry: PolicyRegistry;
  /** For a stage that names no version, when its request names none either. */
  soleVersion: string | null;
}

interface Step {
  results: EventReplay[];
  state: SessionState;
}

function statusOf({ failure, mismatch, differences }: Omit<EventReplay, 'status'>): ReplayStatus {
  if (failure !== null) return 'FAIL';
  if (mismatch) return 'VERSION_MISMATCH';
  return differences.length > 0 ? 'DIVERGED' : 'MATCH';
}

function resultOf(event: LedgerEvent, fields: Partial<Omit<EventReplay, 'status'>>): EventReplay {
  const result = {
    eventId: event.id,
    requestId: null,
    stage: null,
    policyVersion: null,
    evaluated: false,
    mismatch: null,
    differences: [],
    failure: null,
    ...fields,
  };
  return extended(result, { status: isErased(event) ? 'ERASED' : statusOf(result) });
}

/** Nothing is decided again. What the last replay found stays on record, so that erasing ends no finding. */
const replayErased = (event: LedgerEvent): EventReplay =>
  resultOf(event, { ...remainsOf(event)?.replay, evaluated: false });

function replayDecided(request: DecidedRequest, state: SessionState, { asked, registry }: Context): Step {
  const { event, trace } = request;
  const version = event.decision?.policyVersion ?? trace.policy_version;
  const about = { requestId: trace.request_id, policyVersion: version };
  const { policy, mismatch } = checkVersion(
    { version, decisionVersion: trace.policy_version, digest: trace.policy_digest },
    asked,
    registry,
  );
  if (!policy) return { results: [resultOf(event, { ...about, mismatch })], state: statePast(request, state) };
  const decision = decide(policy.rules, state, trace.input);
  const differences = traceDifferences(trace, state, decision);
  return { results: [resultOf(event, { evaluated: true, differences, ...about })], state: decision.state_after };
}

function replayRecorded(
  request: RecordedRequest,
  before: SessionState,
  { asked, registry, soleVersion }: Context,
): Step {
  const named = [request.deciding, ...request.stages]
    .map((stage) => stage?.event.decision?.policyVersion)
    .find(Boolean);
  let state = statePast(request, before);
  const results = request.stages.map((stage) => {
    const { event, record } = stage;
    const version = event.decision?.policyVersion ?? (record.policy_decision ? null : (named ?? soleVersion));
    const claim = {
      version,
      decisionVersion: record.policy_decision?.policy_version ?? null,
      digest: event.details.policyDigest ?? null,
    };
    const { policy, mismatch = null } = checkVersion(claim, asked, registry);
    const failure = replayedUncached(stage)
      ? 'It has replay_mode "cached" with external_calls_cached false, which violates ATR-01.'
      : null;
    const about = { requestId: record.request_id, stage: record.event_type, policyVersion: version, mismatch, failure };
    if (!policy || !record.policy_decision) return resultOf(event, about);

    const decision = decide(policy.rules, stateFor(request, before), inputOf(request));
    state = decision.state_after;
    return resultOf(event, { ...about, evaluated: true, differences: recordedDifferences(request, stage, decision) });
  });
  return { results, state };
}

export const versionsIn = (events: LedgerEvent[]): string[] =>
  events.flatMap(({ decision, conflictsWith }) => (decision && !conflictsWith ? [decision.policyVersion] : []));

/** Replays a session's next events. Recorded requests must all come in the first call. */
export function extendReplay(
  before: ReplayProgress,
  { events, requests, unreadable }: SessionRequests & { events: LedgerEvent[] },
  registry: PolicyRegistry,
  asked: string | null,
): { progress: ReplayProgress; results: EventReplay[] } {
  const policyVersions = uniq([...before.policyVersions, ...versionsIn(events)]).sort();
  const context = { asked, registry, soleVersion: policyVersions.length === 1 ? (policyVersions[0] ?? null) : null };

  // Another system's requests and Probative's own were each decided without seeing the other's.
  const states = { decided: before.state, recorded: INITIAL_STATE };
  const replayed = requests.flatMap((request) => {
    const own = eventsOfRequest(request);
    if (own.some(isErased)) return own.map(replayErased);
    const step =
      request.kind === 'decided'
        ? replayDecided(request, states.decided, context)
        : replayRecorded(request, states.recorded, context);
    states[request.kind] = step.state;
    return step.results;
  });
  const results = [
    ...replayed,
    ...unreadable.map((event) =>
      isErased(event) ? replayErased(event) : resultOf(event, { failure: 'Its payload cannot be read.' }),
    ),
  ];

  const statuses = new Set([before, ...results].map(({ status }) => status));
  const mismatches = [...before.mismatches, ...results.flatMap(({ mismatch }) => mismatch ?? [])];
  const progress = {
    status: REPLAY_STATUSES.find((status) => statuses.has(status)) ?? null,
    policyVersions,
    evaluated: before.evaluated + results.filter(({ evaluated }) => evaluated).length,
    problemCount: before.problemCount + results.filter(({ status }) => status !== 'MATCH').length,
    mismatches: uniqBy(mismatches, ({ message }) => message),
    state: states.decided,
  };
  return { progress, results };
}

/** Null when the session has no event to replay. */
export function replaySummary(
  sessionId: string,
  { status, state, ...figures }: ReplayProgress,
  askedVersion: string | null,
): ReplaySummary | null {
  return status && { sessionId, status, askedVersion, spansVersions: figures.policyVersions.length > 1, ...figures };
}

/** The versions whose registration would change the result. */
export const awaitedPolicies = ({ mismatches }: ReplayProgress): string[] =>
  mismatches.flatMap(({ cause, eventVersion }) => (cause === 'NOT_REGISTERED' ? (eventVersion ?? []) : []));

/** Folds a session again from its stored inputs. Null when it has no event to replay. */
export function replaySession(
  sessionId: string,
  stream: LedgerEvent[],
  registry: PolicyRegistry,
  asked: string | null,
): SessionReplay | null {
  const events = withStandIns(stream);
  const { progress, results } = extendReplay(NO_REPLAY, { events, ...requestsOf(events) }, registry, asked);
  const summary = replaySummary(sessionId, progress, asked);
  return summary && { ...summary, events: results };
}
