import { uniq } from 'es-toolkit';
import { CONTROLS } from '../engine/types.js';
import type { Counts } from '../sessions/distribution.js';
import type { Session } from '../sessions/session.js';
import type { ActorConduct } from '../sessions/summary.js';
import { callStatusOf } from './call-standing.js';
import { counts as reviewCounts } from './reviews.js';

/** Stands for "any control". No control's code can be this. */
const ANY = '*';

/** What one call adds to the rates of the day on which it began. */
export interface CallShare {
  day: string;
  /** The call once, however many actors it has. */
  whole: Counts;
  actors: { actor: string | null; counts: Counts }[];
}

export function callShareOf(session: Session): CallShare {
  const { standing, coverage, beganAt, conduct, violatedControls, reviewedControls } = callStatusOf(session);
  const pending = session.reviews.filter(({ status }) => status === 'PENDING').map(({ control }) => control);
  const each = (measure: string, controls: string[]): string[] =>
    controls.length === 0 ? [] : [ANY, ...controls].map((control) => `${measure} ${control}`);
  function measuresOf({ violated, reviewed }: Omit<ActorConduct, 'actor'>): string[] {
    if (standing !== 'COUNTED') return [standing.toLowerCase()];
    const open = each('pending', pending);
    if (coverage !== 'FULL') return ['unread', ...each('unread', violated), ...open];
    return [
      'judged',
      ...each('violated', violated),
      ...each('reviewed', reviewed),
      ...open,
      ...(session.summary.coverage.redacted > 0 ? ['redacted'] : []),
      ...(session.reviews.some((review) => reviewCounts(review) && !review.ruling) ? ['unapproved'] : []),
    ];
  }
  const countsOf = (own: Omit<ActorConduct, 'actor'>): Counts =>
    Object.fromEntries(measuresOf(own).map((measure) => [measure, 1]));
  return {
    day: beganAt.slice(0, 10),
    whole: countsOf({ violated: violatedControls, reviewed: reviewedControls }),
    actors: conduct.map((own) => ({ actor: own.actor, counts: countsOf(own) })),
  };
}

/** Each number counts calls. The rates are shares of the calls that were judged, and null if there is none. */
export interface ViolationRate {
  violated: number;
  rate: number | null;
  violatedAsReviewed: number;
  rateAsReviewed: number | null;
  violatedNotFullyRead: number;
  underReview: number;
}

export interface ControlRate extends ViolationRate {
  control: string;
  caveat: string | null;
}

export interface CallRates extends ViolationRate {
  judged: number;
  notFullyRead: number;
  rejected: number;
  withdrawn: number;
  reviewedWithoutApproval: number;
  controls: ControlRate[];
}

export const REDACTED_SPEECH = {
  control: 'PDX-01',
  message: 'The platform redacted some speech, so protected data may have been said unseen.',
};

export function callRatesOf(counts: Counts): CallRates {
  const count = (measure: string): number => counts[measure] ?? 0;
  const judged = count('judged');
  function rateOf(control: string): ViolationRate {
    const [violated, violatedAsReviewed] = [count(`violated ${control}`), count(`reviewed ${control}`)];
    return {
      violated,
      rate: judged === 0 ? null : violated / judged,
      violatedAsReviewed,
      rateAsReviewed: judged === 0 ? null : violatedAsReviewed / judged,
      violatedNotFullyRead: count(`unread ${control}`),
      underReview: count(`pending ${control}`),
    };
  }
  // Another system may report a control of its own.
  const seen = Object.keys(counts).flatMap((measure) => (count(measure) > 0 ? measure.split(' ').slice(1) : []));
  const controls = uniq([...CONTROLS, ...seen.filter((control) => control !== ANY).sort()]);
  const redacted = count('redacted') > 0 ? `In ${count('redacted')} of the calls: ${REDACTED_SPEECH.message}` : null;
  return {
    judged,
    ...rateOf(ANY),
    notFullyRead: count('unread'),
    rejected: count('rejected'),
    withdrawn: count('withdrawn'),
    reviewedWithoutApproval: count('unapproved'),
    controls: controls.map((control) => ({
      control,
      ...rateOf(control),
      caveat: control === REDACTED_SPEECH.control ? redacted : null,
    })),
  };
}
