import { correctionOf, type Correction, type LedgerEvent } from '#lib/domain/events';

/** Something the operator did that can change a verdict with no new evidence. */
export interface Adjustment {
  kind: 'RETRACTION' | 'SUPERSESSION' | 'PROFILE_CHANGE' | 'REVIEW';
  eventId: string;
  what: string;
  who: string;
  when: string;
  /** Null for a profile, which gives no reason. */
  why: string | null;
  /** The release, campaign, checks or call whose verdicts these are. */
  subject: string;
  verdicts: string;
  verdictsWithout: string;
  /** With none of the subject's adjustments, since two can each make the other look harmless. */
  verdictsWithoutAny: string;
}

export type Act = Pick<Adjustment, 'kind' | 'eventId' | 'what' | 'who' | 'when' | 'why'>;

export function actOfCorrection(
  { eventId, target, replacement, reason, author, submitter, at }: Correction,
  owner: string,
): Act {
  const what = `${target === null ? owner : `event ${target} of ${owner}`} ${replacement === null ? 'retracted' : `superseded by ${replacement}`}`;
  const who = author === null ? submitter : `${author} (${submitter})`;
  return { kind: replacement === null ? 'RETRACTION' : 'SUPERSESSION', eventId, what, who, when: at, why: reason };
}

export function actOfEvent(event: LedgerEvent, release: string): Act {
  const correction = correctionOf(event);
  if (correction) return actOfCorrection(correction, `release ${release}`);
  return {
    kind: 'PROFILE_CHANGE',
    eventId: event.id,
    what: `another profile registered for ${release}`,
    who: event.submitter,
    when: event.receivedAt,
    why: null,
  };
}
