import { uniq } from 'es-toolkit';
import {
  callStatusOf,
  REDACTED_SPEECH,
  replaySummary,
  secondsToDisclosure,
  type CallStatus,
  type Disclosure,
  type ReplaySummary,
  type Session,
  type TurnRef,
  type TurnSummary,
} from '#lib/domain/policy';

export interface DisclosureAnswer extends Disclosure {
  forced: boolean;
  /** Null unless both times are known. */
  secondsFromStart: number | null;
}

export interface OptOutAnswer {
  turn: TurnRef;
  turnsAfter: number;
}

/** What an auditor asks of a session. */
export interface SessionAnswer
  extends
    Pick<
      Session,
      'id' | 'eventCount' | 'unreadableEventIds' | 'rejectionIds' | 'conflictIds' | 'reviews' | 'withdrawal' | 'erasure'
    >,
    Omit<CallStatus, 'conduct'>,
    Pick<
      TurnSummary,
      'turnCount' | 'startedAt' | 'disclosedBeforeProtectedData' | 'humanRequests' | 'violationCounts'
    > {
  caveats: { control: string; message: string }[];
  erased: boolean;
  actors: string[];
  policyVersions: string[];
  disclosure: DisclosureAnswer | null;
  /** Null when none is seen, but some turn cannot say. */
  optOutRequested: boolean | null;
  optOuts: OptOutAnswer[];
  /** Each event under its own version. Null when there is none to replay. */
  replay: ReplaySummary | null;
}

export function sessionAnswer(session: Session): SessionAnswer {
  const { id, eventCount, unreadableEventIds, rejectionIds, conflictIds, summary } = session;
  const { turnCount, recordedTurns, disclosure, optOuts, cells } = summary;
  const { conduct, ...status } = callStatusOf(session);
  return {
    id,
    ...status,
    caveats: summary.coverage.redacted > 0 ? [REDACTED_SPEECH] : [],
    reviews: session.reviews,
    withdrawal: session.withdrawal,
    erased: session.erasure !== null,
    erasure: session.erasure,
    eventCount,
    turnCount,
    startedAt: summary.startedAt,
    actors: uniq([...cells, ...conduct].flatMap(({ actor }) => actor ?? [])),
    policyVersions: uniq(cells.flatMap(({ policyVersion }) => policyVersion ?? [])).sort(),
    disclosure: disclosure && {
      forced: disclosure.how === 'FORCED',
      secondsFromStart: secondsToDisclosure(summary),
      ...disclosure,
    },
    disclosedBeforeProtectedData: summary.disclosedBeforeProtectedData,
    humanRequests: summary.humanRequests,
    optOutRequested: optOuts.length > 0 || (turnCount === 0 || recordedTurns > 0 ? null : false),
    optOuts: optOuts.map((turn) => ({ turn, turnsAfter: turnCount - turn.number })),
    violationCounts: summary.violationCounts,
    replay: replaySummary(id, session.replay, null),
    unreadableEventIds,
    rejectionIds,
    conflictIds,
  };
}
