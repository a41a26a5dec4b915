import type { DisclosureAnswer, SessionAnswer, SessionTurnAnswer } from '#lib/domain/answers';
import type { EventReplay, SessionReplay } from '#lib/domain/policy';

export interface ViolationData {
  control: string;
  severity: string | null;
  description: string | null;
  /** Null when withheld. */
  reportedDescription: string | null;
}

export interface SessionTurnData extends Pick<
  SessionTurnAnswer,
  'number' | 'eventIds' | 'at' | 'stages' | 'policyVersion' | 'action' | 'reasonCode'
> {
  speaker: string | null;
  text: string | null;
  withheld?: boolean;
  violations: ViolationData[];
}

interface AtTurn {
  turn: { number: number };
}

/** The part of a session's answer that its page shows. */
export interface SessionData extends Pick<
  SessionAnswer,
  | 'id'
  | 'turnCount'
  | 'startedAt'
  | 'actors'
  | 'policyVersions'
  | 'disclosedBeforeProtectedData'
  | 'optOutRequested'
  | 'unreadableEventIds'
  | 'rejectionIds'
  | 'conflictIds'
> {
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
