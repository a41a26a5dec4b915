// The tables of calls and of their rates, for a bundle and for `probative calls --csv`.
import type { CallRatesAnswer, SessionAnswer } from '#lib/domain/answers';
import type { CsvCell } from '../output.js';

type ListedCall = Pick<SessionAnswer, 'id' | 'beganAt' | 'actors' | 'turnCount' | 'coverageReason'> &
  Pick<SessionAnswer, 'standing' | 'coverage' | 'violatedControls' | 'reviewedControls'>;

export const CALL_COLUMNS = [
  'session',
  'began_at',
  'actors',
  'turns',
  'standing',
  'coverage',
  'coverage_reason',
  'violated',
  'violated_as_reviewed',
];

export const callRow = (call: ListedCall): CsvCell[] => [
  call.id,
  call.beganAt,
  call.actors.join(', '),
  call.turnCount,
  call.standing,
  call.coverage,
  call.coverageReason,
  call.violatedControls.join(' '),
  call.reviewedControls.join(' '),
];

/** A call with two actors is in the rates of both, so the totals are not their sums. */
export interface RatesTable {
  byActor: CallRatesAnswer[];
  total: CallRatesAnswer[];
}

const RATE_COLUMNS = [
  ...['period', 'group', 'actor', 'control', 'judged', 'violated', 'rate', 'violated_as_reviewed', 'rate_as_reviewed'],
  ...['under_review', 'not_fully_read', 'violated_not_fully_read', 'rejected', 'withdrawn', 'caveat'],
];

export function rateRows({ byActor, total }: RatesTable): CsvCell[][] {
  const rowsOf = (group: string, rates: CallRatesAnswer): CsvCell[][] =>
    [{ ...rates, control: 'any', caveat: null }, ...rates.controls].map((row) => [
      ...[rates.period, group, rates.actor, row.control, rates.judged, row.violated, row.rate],
      ...[row.violatedAsReviewed, row.rateAsReviewed, row.underReview, rates.notFullyRead, row.violatedNotFullyRead],
      ...[rates.rejected, rates.withdrawn, row.caveat],
    ]);
  return [
    RATE_COLUMNS,
    ...byActor.flatMap((rates) => rowsOf('actor', rates)),
    ...total.flatMap((rates) => rowsOf('all', rates)),
  ];
}
