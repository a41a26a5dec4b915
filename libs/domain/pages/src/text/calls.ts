import { compact } from 'es-toolkit';
import { countOf, listOf, whole } from '#lib/domain/events';
import type { CallData, CallDetail, CallRatesData, ReviewData } from '#lib/domain/graphql';
import { percent, words } from '../parts/values.js';
import { heading, list, paragraph, table, type Block } from './blocks.js';

export const NO_ACTOR = 'no actor';

/** What is to be said of a call in a few words. One that was not fully read is never called clean. */
export function callResult(call: CallData): string {
  const { standing, coverage, violatedControls: decided, reviewedControls: reviewed } = call;
  const erased = call.erased && 'speech erased';
  if (standing !== 'COUNTED') return compact([words(standing), erased]).join('; ');
  const isChanged = decided.join() !== reviewed.join();
  return compact([
    decided.join(', ') || (coverage === 'FULL' && 'no violation'),
    isChanged && `as reviewed ${reviewed.join(', ') || 'none'}`,
    coverage !== 'FULL' && (coverage === 'NONE' ? 'not read' : 'partly read'),
    call.caveats.length > 0 && 'redacted',
    call.reviews.some(({ status }) => status === 'PENDING') && 'under review',
    erased,
  ]).join('; ');
}

export function callsPage(calls: CallData[], total: number): Block[] {
  const rows = calls.map((call) => [call.id, call.beganAt, call.actors.join(', ') || NO_ACTOR, callResult(call)]);
  const shown = calls.length < total ? `The newest ${whole(calls.length)} of ` : '';
  return [
    table(['Call', 'Began', 'Actor', 'Result'], rows),
    paragraph(total === 0 ? 'No call matches.' : `${shown}${countOf(total, 'call')}.`),
  ];
}

export function callPage(call: CallDetail): Block[] {
  const rows = call.turns.map(({ number, speaker, text, violations, otherLanguages }) => [
    String(number),
    words(speaker ?? 'unknown'),
    text?.value ?? (text ? '(withheld)' : call.erased ? '(erased)' : ''),
    [
      ...violations.map(({ control, disputed }) => (disputed ? `${control} (disputed)` : control)),
      ...otherLanguages.map((language) => `not judged (${language})`),
    ].join(', '),
  ]);
  const notes = [
    call.coverageReason,
    ...call.caveats.map(({ control, message }) => `${control}: ${message}`),
    call.withdrawal?.replacement && `It is superseded by ${call.withdrawal.replacement}.`,
  ];
  return [
    heading(1, `Call ${call.id}: ${callResult(call)}`),
    paragraph(
      `Began ${call.beganAt}${call.startedAt ? '' : ', by its receipt'}; ${call.actors.join(', ') || NO_ACTOR}.`,
    ),
    list(compact(notes)),
    table(['Turn', 'Speaker', 'Text', 'Violations'], rows),
    ...reviewsPage(call.reviews),
  ];
}

const shareOf = (count: number, rate: number | null): string =>
  rate === null ? 'no data' : `${whole(count)} (${percent(rate)})`;

/** The calls that a group's rates leave out, and what else bears on them. */
export function rateNotes(rates: CallRatesData): string[] {
  const {
    notFullyRead,
    violatedNotFullyRead: violating,
    rejected,
    withdrawn,
    underReview,
    reviewedWithoutApproval,
  } = rates;
  const apart = compact([
    notFullyRead &&
      `${whole(notFullyRead)} not fully read${violating ? `, of which ${whole(violating)} violated` : ''}`,
    rejected && `${whole(rejected)} rejected`,
    withdrawn && `${whole(withdrawn)} retracted or superseded`,
  ]);
  return compact([
    apart.length > 0 && `Not in the rates: ${apart.join('; ')}.`,
    underReview && `Awaiting approval of a review: ${countOf(underReview, 'call')}.`,
    reviewedWithoutApproval && `Reviewed with no approval: ${countOf(reviewedWithoutApproval, 'call')}.`,
    ...rates.controls.map(({ control, caveat }) => caveat && `${control}: ${caveat}`),
  ]);
}

export const monthsWithoutRates = (months: string[]): string =>
  `No rates for ${listOf(months)}: some calls there were recorded by another system or stored by version 0.1.0, and their leaves do not say enough.`;

export function describeRates(rates: CallRatesData): string {
  const { judged, violated, rate, violatedAsReviewed, rateAsReviewed } = rates;
  const shares = `; violated ${shareOf(violated, rate)}, and as reviewed ${shareOf(violatedAsReviewed, rateAsReviewed)}`;
  return [`${whole(judged)} judged${judged > 0 ? shares : ''}.`, ...rateNotes(rates)].join(' ');
}

function ratesSection(name: string, rates: CallRatesData): Block[] {
  const rows = [{ ...rates, control: 'Any' }, ...rates.controls].map((row) => [
    row.control,
    shareOf(row.violated, row.rate),
    shareOf(row.violatedAsReviewed, row.rateAsReviewed),
  ]);
  return [
    heading(2, `${compact([rates.period, name]).join(', ')}: ${countOf(rates.judged, 'call')} judged`),
    table(['Control', 'Calls that violated', 'As reviewed'], rates.judged > 0 ? rows : []),
    list(rateNotes(rates)),
  ];
}

export function ratesPage({ byActor, total }: Record<'byActor' | 'total', CallRatesData[]>): Block[] {
  if (byActor.length === 0) return [paragraph('No call began in that period.')];
  const periods = [...new Set(byActor.map(({ period }) => period))];
  return periods.flatMap((period) => {
    const [actors = [], [all] = []] = [byActor, total].map((groups) => groups.filter((each) => each.period === period));
    return [
      ...(all && actors.length > 1 ? ratesSection('all actors', all) : []),
      ...actors.flatMap((rates) => ratesSection(rates.actor ?? NO_ACTOR, rates)),
    ];
  });
}

export function reviewsPage(reviews: ReviewData[]): Block[] {
  const act = ({ at, author, submitter, reason }: NonNullable<ReviewData['ruling']>): string =>
    `${at}  ${author ?? submitter}${reason ? `: ${reason.value ?? '(withheld)'}` : ''}`;
  return [
    list(
      reviews.map((review) => ({
        text: `${review.eventId}  ${review.status}  ${words(review.kind)} of ${review.control} in ${review.sessionId}`,
        details: [review, ...compact([review.ruling])].map(act),
      })),
    ),
  ];
}
