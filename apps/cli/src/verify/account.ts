import {
  describeScope,
  REPORT_REVISION,
  RULES_REVISION,
  type FigureFault,
  type Proven,
  type RulesChanged,
  type Verification,
} from '#lib/domain/verifier';
import { countOf } from '#lib/domain/events';
import { describeRates, monthsWithoutRates } from '#lib/domain/pages';
import { areConfirmed, type SourceResult } from '#lib/domain/trials';
import { callLines, historyLines, senderLines, witnessLines } from './independent-checks.js';

const NAMED = 5;
const LISTED_DIFFERENCES = 20;
const some = (names: string[]): string => names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ', …' : '');

const RULES_OF_A_PERIOD =
  "  That no profile, policy or correction from before the period was left out rests on the operator's signature. Hold the rules to your last bundle's, or ask for --all.";

function completenessLine({ scope, followsPins }: Proven): string {
  if (scope.kind === 'all') return '  The events are the whole of those trees: nothing was left out.';
  if (scope.kind !== 'period')
    return "  That no stream, and no end of a stream, was left out or recorded again in another form rests on the operator's signature. Only an export of --all or --only-new proves it.";
  return followsPins
    ? '  The events are all that was recorded since your pins, up to the time of the export: nothing of the period was left out.'
    : '  Nothing was left out of the period, but where it begins is for the operator to say until you pass a pin of each shard (--since).';
}

function integrityLines(proven: Proven): string[] {
  const { scope, files, events, streams, shards, pinned, withheld, rejections, otherOrigins } = proven;
  return [
    'Integrity: OK',
    `  The statement is signed by your key, and its ${countOf(files, 'file')} are unaltered.`,
    `  ${countOf(events, 'event')} are in the signed trees of ${countOf(shards, 'shard')}; each of ${countOf(streams, 'stream')} runs ${scope.kind === 'period' ? 'unbroken' : 'from its start'} to its signed length.`,
    completenessLine(proven),
    ...(scope.kind === 'period' ? [RULES_OF_A_PERIOD] : []),
    ...otherOrigins.map(
      (other) =>
        `  Your key file also names ${other}, which this bundle does not show. If the ledger went on under that origin, this bundle is of its past, or of a fork.`,
    ),
    pinned > 0
      ? `  The trees extend your ${countOf(pinned, 'pinned checkpoint')}.`
      : '  No pinned checkpoints were given (--since), so history could have been rewritten before this export.',
    ...(withheld > 0 ? [`  The content of ${countOf(withheld, 'event')} is withheld; their proofs hold.`] : []),
    `  It holds ${countOf(rejections, 'rejected record')}.`,
  ];
}

function releaseLines({ id, substrate, nhi, doubts }: Proven['overview']['releases'][number], basis = ''): string[] {
  return [
    `  Release ${id}${basis}: substrate ${substrate}; NHI ${nhi}.`,
    ...doubts.map(({ code, message }) => `    Doubt ${code}: ${message}`),
  ];
}

function figureLines({
  overview: { campaigns, releases, sessions, replays, callRates, evaluations, checks, notComputed },
}: Proven): string[] {
  const statuses = Object.entries(replays).map(([status, count]) => `${count} ${status}`);
  const whole = notComputed.sessions === 0 && notComputed.campaigns.length === 0;
  return [
    whole ? 'Figures: OK' : 'Figures: PARTLY CHECKED',
    `  The results of ${countOf(campaigns, 'campaign')}, ${countOf(releases.length, 'release')} and ${countOf(sessions, 'session')} were derived again, and are the same.`,
    ...(evaluations > 0 ? [`  So were those of ${countOf(evaluations, 'evaluation')}.`] : []),
    ...releases.flatMap((release) => releaseLines(release)),
    ...checks.flatMap(({ release, title, value, doubts }) => [
      `  Check of ${release}: ${value}: ${title}.`,
      ...doubts.map(({ code, message }) => `    Doubt ${code}: ${message}`),
    ]),
    ...(sessions > 0 ? [`  Replay of the sessions: ${statuses.join(', ')}.`] : []),
    ...callRates.map((rates) => `  This bundle's calls of ${rates.period ?? ''}: ${describeRates(rates)}`),
    ...(notComputed.callMonths.length > 0 ? [`  ${monthsWithoutRates(notComputed.callMonths)}`] : []),
    ...(notComputed.sessions > 0
      ? [`  Not recomputed or replayed, as their content is withheld: ${countOf(notComputed.sessions, 'session')}.`]
      : []),
    ...(notComputed.campaigns.length > 0
      ? [
          `  Not recomputed, as they hold a withheld rejection: ${some([...notComputed.campaigns, ...notComputed.releases])}.`,
        ]
      : []),
  ];
}

function otherRulesLines(change: RulesChanged, { overview }: Proven): string[] {
  const { message, bundleRevision, verifierRevision, differences, differenceCount } = change;
  const unlisted = differenceCount - LISTED_DIFFERENCES;
  return [
    `Figures: NOT CONFIRMED (${change.code})`,
    `  ${message}`,
    ...differences.slice(0, LISTED_DIFFERENCES).map((difference) => `    ${difference.message}.`),
    ...(unlisted > 0 ? [`    And ${unlisted} more. --json lists the first ${differences.length}.`] : []),
    '  The evidence is unaltered, and a change of rules can explain this. But the signer names the revision, so the',
    `  signed figures are unproved. A version with rules revision ${bundleRevision} can check them.`,
    ...overview.releases.flatMap((release) => releaseLines(release, `, by revision ${verifierRevision}`)),
  ];
}

function reportLines({ reportCheck, reportRevision, rulesRevision }: Proven, reportFile: string | null): string[] {
  if (reportCheck === 'COMPARED') return ['  report.html was drawn again, and is the same.'];
  return [
    '',
    'Report: NOT CHECKED',
    '  report.html was signed, and was not drawn again, so what it shows may not follow from the events.',
    `  It is of report revision ${reportRevision} and rules revision ${rulesRevision}; this version has ${REPORT_REVISION} and ${RULES_REVISION}.`,
    reportFile === null
      ? '  Do not rely on it.'
      : `  Open ${reportFile} instead, which was drawn from the proven events.`,
  ];
}

function adjustmentLines({ overview: { adjustments } }: Proven): string[] {
  if (adjustments.length === 0) return [];
  return [
    '',
    'Changes by the operator that can move a verdict:',
    ...adjustments.flatMap(({ what, who, when, why, subject, verdicts, verdictsWithout, verdictsWithoutAny }) => [
      `  ${when}, ${who}: ${what}${why === null ? '' : `. Reason: ${why}`}`,
      `    ${subject}: ${verdicts}. Without it: ${verdictsWithout === verdicts ? 'the same' : verdictsWithout}.`,
      ...(verdictsWithoutAny === verdictsWithout ? [] : [`    Without any of these changes: ${verdictsWithoutAny}.`]),
    ]),
  ];
}

function erasureLines({ erasures }: Proven): string[] {
  if (erasures.length === 0) return [];
  return [
    '',
    'Erased, so neither shown nor replayed. Their figures rest on their leaves, and on what the operator kept when erasing:',
    ...erasures.map(
      ({ at, submitter, stream, event, reason }) =>
        `  ${at}, ${submitter}: ${event === null ? stream : `rejection ${event}`}. Reason: ${reason}`,
    ),
  ];
}

function resultLines(fault: FigureFault | null, proven: Proven, reportFile: string | null): string[] {
  if (fault?.code === 'FIGURE_DIFFERS') return [`Figures: FAILED (${fault.code})`, `  ${fault.message}`];
  return [...(fault ? otherRulesLines(fault, proven) : figureLines(proven)), ...reportLines(proven, reportFile)];
}

/** What was proved, and what was not. */
export function accountOf(verification: Verification, reportFile: string | null): string[] {
  const { integrity, figures, proven, history, witnessing, calls } = verification;
  if (integrity)
    return [
      `Integrity: FAILED (${integrity.code})`,
      `  ${integrity.message}`,
      'Figures: not judged, since the evidence cannot be trusted.',
      ...historyLines(history),
    ];
  return [
    `Export of ${describeScope(proven.scope)} from ${proven.origin}, by ${proven.exporter}, as of ${proven.asOf}.`,
    '',
    ...integrityLines(proven),
    '',
    ...resultLines(figures, proven, reportFile),
    ...historyLines(history),
    ...witnessLines(witnessing, proven),
    ...senderLines(proven),
    ...callLines(calls),
    ...adjustmentLines(proven),
    ...erasureLines(proven),
  ];
}

export function accountOfSources(results: SourceResult[]): string[] {
  const failure = results.some(({ value }) => value === 'DIFFERS') ? 'FAILED' : 'NOT CONFIRMED';
  return [
    '',
    `Sources: ${areConfirmed(results) ? 'OK' : failure}`,
    ...(results.some(({ required }) => required) ? [] : ['  The bundle holds no trials of its own.']),
    ...results.map(
      ({ evaluation, required, value, message }) =>
        `  ${evaluation}${required ? '' : ', of another release'}: ${value}. ${message}`,
    ),
  ];
}
