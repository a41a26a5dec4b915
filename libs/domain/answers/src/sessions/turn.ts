import { extended, groupBy } from '#lib/domain/events';
import {
  violationOf,
  type Action,
  type EventReplay,
  type PlacedTurn,
  type SessionRequest,
  type SessionStep,
  type SessionViolation,
} from '#lib/domain/policy';

export interface ViolationAnswer extends Omit<SessionViolation, 'description' | 'eventId' | 'disputed'> {
  disputed: boolean;
  /** Null when another system reported it, since its words may quote speech. */
  description: string | null;
  eventIds: [string];
}

export interface ControlAnswer {
  control: string;
  action: Action;
  reasonCode: string;
  nextState: string;
  violations: ViolationAnswer[];
}

interface DecisionDetail {
  policyDigest: string | null;
  stateBefore: string | null;
  stateAfter: string | null;
  message: string | null;
  /** Null for a recorded turn. */
  controls: ControlAnswer[] | null;
}

/** A turn without its speech, which stays in its events. It is plain JSON. */
export interface SessionTurnAnswer
  extends DecisionDetail, Omit<PlacedTurn, 'request' | 'text' | 'violations' | 'observed' | 'disclosedAt'> {
  sessionId: string;
  recorded: boolean;
  violations: ViolationAnswer[];
  protectedData: string[];
  replayProblems: EventReplay[];
}

function violationAnswer({ description, eventId, disputed, ...rest }: SessionViolation): ViolationAnswer {
  return {
    description: rest.reportedAt === null ? description : null,
    eventIds: [eventId],
    disputed: disputed === true,
    ...rest,
  };
}

function decisionDetail(request: SessionRequest, all: SessionViolation[]): DecisionDetail {
  if (request.kind === 'recorded') {
    const { event, record } = request.deciding ?? request.stages[0];
    return {
      policyDigest: event.details.policyDigest ?? null,
      stateBefore: record.state_before,
      stateAfter: record.state_after,
      message: null,
      controls: null,
    };
  }
  const { trace } = request;
  return {
    policyDigest: trace.policy_digest,
    stateBefore: trace.state_before.name,
    stateAfter: trace.state_after.name,
    message: trace.message,
    controls: trace.controls.map(({ control, action, reason_code, next_state, violations }) => ({
      control,
      action,
      reasonCode: reason_code,
      nextState: next_state,
      violations: violations.map((violation) => {
        const disputed = all.find(({ control }) => control === violation.rule_id)?.disputed;
        return violationAnswer({ ...violationOf(request, violation), disputed });
      }),
    })),
  };
}

export function sessionTurnAnswers({ session, turns, replayProblems }: SessionStep): SessionTurnAnswer[] {
  const problemsOf = groupBy(replayProblems, ({ eventId }) => eventId);
  return turns.map(({ request, text, violations, observed, disclosedAt, ...figures }) =>
    extended(figures, {
      sessionId: session.id,
      recorded: request.kind === 'recorded',
      violations: violations.map(violationAnswer),
      protectedData: observed.protected_data,
      replayProblems: figures.eventIds.flatMap((id) => problemsOf.get(id) ?? []),
      ...decisionDetail(request, violations),
    }),
  );
}
