// A session's leaves say what its share of the rates rests on, so a redacted bundle gives the rates without a word.
import { pick, uniq } from 'es-toolkit';
import {
  CORRECTION,
  correctionSchema,
  isSessionStream,
  readPayload,
  REJECTION,
  type Draft,
  type Facts,
  type LedgerEvent,
} from '#lib/domain/events';
import { ACTIONS, INITIAL_STATE } from '../engine/types.js';
import { standInFor, type Remains } from '../erasure/remains.js';
import { coverageOfTrace } from '../sessions/coverage.js';
import { extendSession, newSession, type Session } from '../sessions/session.js';
import type { Coverage } from '../sessions/turn-coverage.js';
import { DECISION, outlivesErasure, REVIEW, REVIEW_RULING } from '../streams.js';
import { traceOf, type Trace } from '../turns/trace.js';
import { reviewSchema, rulingSchema } from './reviews.js';

function decisionFacts(trace: Trace): Facts {
  const { coverage, otherLanguages, isRedacted } = coverageOfTrace(trace);
  return {
    actor: trace.actor_id,
    coverage,
    violated: uniq(trace.boundary_violations.map(({ rule_id }) => rule_id)),
    ...(otherLanguages.length > 0 && { otherLanguage: true }),
    ...(isRedacted && { redacted: true }),
  };
}

/** None for an event that another system recorded: its turn is made of several, and no one leaf can say what it is. */
export function factsOf(event: Pick<Draft, 'type' | 'stream' | 'details' | 'data'>): Facts | null {
  if (!isSessionStream(event.stream)) return null;
  switch (event.type) {
    case DECISION: {
      const trace = traceOf(event);
      return trace && decisionFacts(trace);
    }
    case REVIEW: {
      const review = readPayload(event, reviewSchema);
      return review && pick(review, ['kind', 'control', 'events', 'unapproved']);
    }
    case REVIEW_RULING: {
      const ruling = readPayload(event, rulingSchema);
      return ruling && pick(ruling, ['review', 'approved']);
    }
    case CORRECTION: {
      const correction = readPayload(event, correctionSchema);
      return correction && pick(correction, ['target', 'replacement']);
    }
    case REJECTION:
      return { actor: event.details.about?.actor?.toString() ?? null };
    default:
      return null;
  }
}

function decisionStandIn({ actor, coverage, violated, otherLanguage, redacted }: Facts): Omit<Remains, 'eventId'> {
  const controls = Array.isArray(violated) ? violated : [];
  const payload = {
    ...{ format: 1, request_id: '-', turn: 0, policy_version: '-', policy_digest: '', stages: [], controls: [] },
    ...{ state_before: INITIAL_STATE, state_after: INITIAL_STATE, action: ACTIONS[0], reason_code: '-' },
    input: { text: '', deceptive_artifact_flags: [], phi_accessed: [] },
    observed: { disclosure: null, protected_data: [], escalation: null },
    actor_id: actor,
    boundary_violations: controls.map((rule_id) => ({ rule_id, severity: 'critical', description: '' })),
  };
  const otherLanguages = otherLanguage ? ['another'] : [];
  return {
    payload,
    coverage: { coverage: coverage as Coverage | null, otherLanguages, isRedacted: redacted === true },
  };
}

function standInOf({ type, facts = {} }: LedgerEvent): Omit<Remains, 'eventId'> {
  if (type === DECISION) return decisionStandIn(facts);
  if (type !== REJECTION) return { payload: { ...facts, reason: '-', author: null } };
  return { details: { about: typeof facts.actor === 'string' ? { actor: facts.actor } : {} } };
}

/**
 * A session from stand-ins for its withheld events, right only in its share of the rates and in its reviews.
 * Null if a leaf does not say enough.
 */
export function sessionOfLeaves(
  id: string,
  withheld: LedgerEvent[],
): { session: Session; events: LedgerEvent[] } | null {
  const counts = (event: LedgerEvent): boolean => event.conflictsWith === null && !outlivesErasure(event);
  if (withheld.some((event) => counts(event) && !event.facts)) return null;
  const events = withheld.map((event) => standInFor(event, { eventId: event.id, ...standInOf(event) }));
  return { session: extendSession(newSession(id), events, new Map()).session, events };
}
