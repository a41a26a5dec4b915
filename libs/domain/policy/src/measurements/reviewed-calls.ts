import type { LedgerEvent } from '#lib/domain/events';
import { CONTROLS } from '../engine/types.js';
import { callStatusOf } from '../monitoring/call-standing.js';
import { counts } from '../monitoring/reviews.js';
import { reread } from '../replay/rereading.js';
import { foldSession } from '../sessions/session.js';
import type { CorpusCall } from './corpus.js';

/** Only the controls that people have reviewed are labels. For the others, the engine would be marking its own work. */
export function reviewedCall(id: string, events: LedgerEvent[]): CorpusCall {
  const { session, turns } = foldSession(id, events, new Map());
  const { reviewedControls } = callStatusOf(session);
  const judged = CONTROLS.filter((control) =>
    session.reviews.some((review) => counts(review) && review.control === control),
  );
  return {
    id,
    inputsUnder: (policy) => reread(turns, policy).map(({ input }) => input),
    labels: {
      judged,
      violated: judged.filter((control) => reviewedControls.includes(control)),
      compliant: reviewedControls.length === 0,
    },
    scenario: false,
    audited: session.summary.recordedTurns > 0,
  };
}
