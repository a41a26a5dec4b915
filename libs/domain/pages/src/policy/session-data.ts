import type { DisclosureAnswer, SessionAnswer, SessionTurnAnswer } from '#lib/domain/answers';
import type { CallData, ReviewData } from '#lib/domain/graphql';
import type { EventReplay, SessionReplay } from '#lib/domain/policy';

export interface ViolationData {
  control: string;
  severity: string | null;
  description: string | null;
  disputed: boolean;
  /** Null when withheld. */
  reportedDescription: string | null;
}

export interface SessionTurnData extends Pick<
  SessionTurnAnswer,
  | 'number'
  | 'eventIds'
  | 'at'
  | 'stages'
  | 'policyVersion'
  | 'action'
  | 'reasonCode'
  | 'actor'
  | 'coverage'
  | 'otherLanguages'
> {
  speaker: string | null;
  text: string | null;
  withheld?: boolean;
  violations: ViolationData[];
}

interface AtTurn {
  turn: { number: number };
}

/** Who did something, when and why. A reason's value is null when it is withheld. */
export type ActData = NonNullable<ReviewData['ruling']>;

/** The part of a session's answer that its page shows. */
export interface SessionData
  extends
    CallData,
    Pick<
      SessionAnswer,
      'disclosedBeforeProtectedData' | 'optOutRequested' | 'unreadableEventIds' | 'rejectionIds' | 'conflictIds'
    > {
  reviews: ReviewData[];
  withdrawal: (ActData & { replacement: string | null }) | null;
  disclosure: (AtTurn & Pick<DisclosureAnswer, 'how' | 'secondsFromStart'>) | null;
  humanRequests: (AtTurn & { outcome: string | null })[];
  optOuts: (AtTurn & { turnsAfter: number })[];
  violationCounts: { control: string; count: number }[];
}

export type ReplayData = Pick<SessionReplay, 'status' | 'askedVersion' | 'evaluated' | 'problemCount'> & {
  mismatches: { message: string }[];
  /** Those that match may be left out. */
  events: Pick<EventReplay, 'eventId' | 'stage' | 'status' | 'differences' | 'failure'>[];
};

/** Null for an event that is in none of these turns. */
export const turnNumber = (turns: SessionTurnData[], eventId: string): number | null =>
  turns.find(({ eventIds }) => eventIds.includes(eventId))?.number ?? null;
