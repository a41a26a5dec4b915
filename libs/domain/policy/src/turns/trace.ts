import { omit } from 'es-toolkit';
import { z } from 'zod';
import {
  canonicalJson,
  nameSchema,
  payloadOf,
  sessionStream,
  sha256Hex,
  type Draft,
  type LedgerEvent,
} from '#lib/domain/events';
import { decide } from '../engine/decide.js';
import { withLanguages } from '../engine/hearing.js';
import {
  ACTIONS,
  INITIAL_STATE,
  stateSchema,
  violationSchema,
  type Decision,
  type EngineInput,
  type SessionState,
} from '../engine/types.js';
import type { NamedPolicy } from '../registry.js';
import { DECISION } from '../streams.js';
import type { PendingTurn, Route } from './turn-request.js';
import { twimlOf } from './twiml.js';

export const STAGES = ['INGEST', 'VALIDATE', 'STATE', 'POLICY', 'EXEC', 'PERSIST'] as const;

/** One decided turn: its input, the state that it saw, the decision and the policy, together. */
export interface Trace extends Decision {
  format: 1;
  route: Route;
  session_id: string;
  request_id: string;
  request_id_generated: boolean;
  /** From 1. */
  turn: number;
  actor_id: string | null;
  /** Null for a finished call that gives no times. */
  timestamp: string | null;
  /** Only on a finished call's first turn, if the call began at another time. */
  call_started_at?: string;
  disclosure_timestamp: string | null;
  policy_version: string;
  policy_digest: string;
  engine_revision: number;
  stages: readonly string[];
  input: EngineInput;
  state_before: SessionState;
  /** Only on the voice route. */
  twiml: string | null;
  deterministic_hash: string;
}

/** Where a session stands after a decision. */
export interface SessionTip {
  turn: number;
  state: SessionState;
  link: string;
}

export const NEW_SESSION: SessionTip = { turn: 0, state: INITIAL_STATE, link: '' };

export function deterministicHash(trace: Omit<Trace, 'deterministic_hash'>): string {
  const steady: Record<string, unknown> = { ...trace };
  steady.timestamp = steady.call_started_at = steady.disclosure_timestamp = steady.deterministic_hash = undefined;
  if (trace.request_id_generated) steady.request_id = undefined;
  return sha256Hex(canonicalJson(steady));
}

/** Two turns of one identity are the same if their input is. Times, the policy and what was detected do not count. */
export function samenessOf({ input, actorId }: PendingTurn): string {
  const given = input.other_languages || input.transfer ? omit(input, ['other_languages', 'transfer']) : input;
  return sha256Hex(canonicalJson({ input: given, actorId }));
}

export interface DecidedTurn {
  draft: Draft;
  tip: SessionTip;
  input: EngineInput;
}

/** Decides the turn that follows `tip`. */
export function decideTurn(policy: NamedPolicy, tip: SessionTip, turn: PendingTurn): DecidedTurn {
  const heard = { ...turn, input: withLanguages(policy.rules, turn.input) };
  return carryOut(decide(policy.rules, tip.state, heard.input), policy, tip, heard);
}

/** Makes a decision's reply, trace and event. The event names the decision it follows, and is recorded only after that one. */
export function carryOut(
  decision: Decision,
  policy: NamedPolicy,
  tip: SessionTip,
  turn: PendingTurn,
  escalationNumber?: string,
): DecidedTurn {
  const unhashed = {
    format: 1 as const,
    route: turn.route,
    session_id: turn.sessionId,
    request_id: turn.requestId,
    request_id_generated: turn.requestIdGenerated,
    turn: tip.turn + 1,
    actor_id: turn.actorId,
    timestamp: turn.timestamp,
    call_started_at: turn.callStartedAt,
    disclosure_timestamp: decision.observed.disclosure && (turn.disclosureTimestamp ?? turn.timestamp),
    policy_version: policy.name,
    policy_digest: policy.digest,
    engine_revision: policy.rules.engine,
    stages: STAGES,
    input: turn.input,
    state_before: tip.state,
    ...decision,
    twiml: turn.route === 'voice' ? twimlOf(decision, escalationNumber) : null,
  };
  const trace = Object.assign(unhashed, { deterministic_hash: deterministicHash(unhashed) });
  const link = sha256Hex([tip.link, turn.requestId, trace.deterministic_hash].join('\0')).slice(0, 32);
  const draft = {
    type: DECISION,
    stream: sessionStream(turn.sessionId),
    identity: turn.requestId,
    // The leaves alone must show when a call began.
    occurredAt: turn.callStartedAt ?? turn.timestamp,
    decision: {
      policyVersion: policy.name,
      action: trace.action,
      codes: trace.controls.map(({ reason_code }) => reason_code),
    },
    details: { sameness: samenessOf(turn), follows: tip.link, link },
    data: Buffer.from(JSON.stringify(trace)),
    ...(turn.subjectRef !== undefined && { subjectRef: turn.subjectRef }),
  };
  return { draft, tip: { turn: trace.turn, state: trace.state_after, link }, input: turn.input };
}

const readableState = stateSchema.extend({ memory: z.looseObject({}) });

/** What readers rely on. Whether the rest is right is for replay to say. */
export const readableTraceSchema = z.compile(
  z.object({
    format: z.literal(1),
    request_id: nameSchema,
    turn: z.int32(),
    actor_id: nameSchema.nullable(),
    policy_version: nameSchema,
    policy_digest: z.string(),
    stages: z.array(z.string()),
    input: z.object({
      text: z.string(),
      deceptive_artifact_flags: z.array(z.string()),
      phi_accessed: z.array(z.string()),
    }),
    state_before: readableState,
    state_after: readableState,
    action: z.enum(ACTIONS),
    reason_code: nameSchema,
    controls: z.array(z.object({ violations: z.array(violationSchema) })),
    boundary_violations: z.array(violationSchema),
    observed: z.object({ disclosure: nameSchema.nullable(), protected_data: z.array(z.string()) }),
  }),
);

/** Null for an event that holds no trace that this version can read. */
export function traceOf(event: Pick<LedgerEvent, 'data'>): Trace | null {
  try {
    const value = payloadOf(event);
    return readableTraceSchema.safeParse(value).success ? (value as Trace) : null;
  } catch {
    return null;
  }
}

export function tipAfter(event: Draft | null): SessionTip {
  if (!event) return NEW_SESSION;
  const trace = traceOf(event);
  // After an unreadable decision nothing is assumed, so the agent must disclose again.
  return { turn: trace?.turn ?? 0, state: trace?.state_after ?? INITIAL_STATE, link: event.details.link ?? '' };
}
