import { uniq } from 'es-toolkit';
import { coverageOf, type SessionCoverage } from '../sessions/coverage.js';
import type { Session } from '../sessions/session.js';
import type { ActorConduct } from '../sessions/summary.js';

export const CALL_STANDINGS = {
  COUNTED: 'It is in the rates, the distributions and the findings.',
  REJECTED: 'It has only invalid records, so nothing of it was judged.',
  WITHDRAWN: 'It is retracted or superseded.',
} as const;
export type CallStanding = keyof typeof CALL_STANDINGS;

/** A session as rates and lists see it. */
export interface CallStatus extends SessionCoverage {
  standing: CallStanding;
  /** Its start, or else its first receipt. This alone puts it in a period. */
  beganAt: string;
  /** Never empty. */
  conduct: ActorConduct[];
  violatedControls: string[];
  reviewedControls: string[];
}

export function callStatusOf(session: Session): CallStatus {
  const { summary, firstReceivedAt, firstRejection, withdrawal, unreadableEventIds } = session;
  const rejection = firstReceivedAt === null ? firstRejection : null;
  const conduct =
    summary.conduct.length > 0 ? summary.conduct : [{ actor: rejection?.actor ?? null, violated: [], reviewed: [] }];
  return {
    standing: withdrawal ? 'WITHDRAWN' : firstReceivedAt === null ? 'REJECTED' : 'COUNTED',
    beganAt: summary.startedAt ?? firstReceivedAt ?? rejection?.at ?? session.opening.at,
    conduct,
    violatedControls: uniq(conduct.flatMap(({ violated }) => violated)).sort(),
    reviewedControls: uniq(conduct.flatMap(({ reviewed }) => reviewed)).sort(),
    ...(rejection
      ? { coverage: 'NONE', coverageReason: 'Its records were rejected as invalid.' }
      : coverageOf(summary.coverage, unreadableEventIds.length)),
  };
}
