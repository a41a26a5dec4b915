// The parts of an account that say how far the operator's word was needed.
import { countOf, describeRestore, durationOf, listOf, whole } from '#lib/domain/events';
import { logName } from '#lib/domain/proofs';
import { describeSender, isTroubled } from '#lib/domain/senders';
import type {
  CallAccount,
  Delay,
  History,
  Proven,
  RulesTiming,
  WitnessAccount,
  Witnessing,
} from '#lib/domain/verifier';

function some(names: string[], count: number): string {
  return listOf(names) + (count > names.length ? ` and ${whole(count - names.length)} more` : '');
}

function witnessLine({ name, checkpoints, eventsBehind, asOf, eventsAhead }: WitnessAccount, shards: number): string {
  const later =
    eventsAhead > 0 ? `, when it had seen ${countOf(eventsAhead, 'later event')} that the export lacks` : '';
  if (asOf !== null) return `  ${name} cosigned every checkpoint, as of ${asOf}${later}.`;
  return `  ${name} cosigned ${checkpoints} of ${countOf(shards, 'checkpoint')}, and is ${countOf(eventsBehind, 'event')} behind.`;
}

const claimOf = ({ stream, eventId, receivedAt, witnessedAt }: Delay): string =>
  `${stream}: event ${eventId} claims ${receivedAt}, and was witnessed at ${witnessedAt}.`;

const delayOf = (delay: Delay): string => `${durationOf(delay.seconds * 1000)}, for ${claimOf(delay)}`;

function rulesLine({ subject, value, rules, streams, streamCount }: RulesTiming): string {
  const named = some(streams, streamCount);
  const findings: Record<RulesTiming['value'], string> = {
    BEFORE: `witnessed at ${rules?.witnessedAt ?? ''}, before the evidence was received`,
    AFTER: `set or changed AFTER THE EVIDENCE, by event ${rules?.eventId ?? ''} at ${rules?.receivedAt ?? ''}. Earlier: ${named}`,
    NOT_SHOWN: `NOT witnessed before the evidence was received, so the order rests on the operator's clock (they were witnessed at ${rules?.witnessedAt ?? ''}): ${named}`,
    BUILT_IN: "the bundle holds none, so they are this version's default",
  };
  return `  Rules for the ${subject}: ${findings[value]}.`;
}

export function witnessLines(witnessing: Witnessing | null, { shards }: Proven): string[] {
  if (!witnessing)
    return [
      '',
      'Witnesses: none was checked (--witness)',
      "  The times, and that every auditor is shown this ledger, rest on the operator's word.",
    ];
  const { fault, quorum, witnesses, existedBy, longestDelay, late, lateCount, postdated, postdatedCount, rules } =
    witnessing;
  return [
    '',
    fault ? `Witnesses: FAILED (${fault.code})` : `Witnesses: OK, with a quorum of ${quorum}`,
    ...(fault ? [`  ${fault.message}`] : []),
    ...(quorum * 2 <= witnesses.length
      ? ['  That is no majority, so another auditor with the same witnesses could be shown another history.']
      : []),
    ...witnesses.map((witness) => witnessLine(witness, shards)),
    ...(existedBy === null ? [] : [`  The evidence and its rules existed by ${existedBy}.`]),
    ...(longestDelay ? [`  The longest gap from claimed receipt to witnessed time is ${delayOf(longestDelay)}`] : []),
    ...(lateCount > 0
      ? [`  Possibly BACKDATED, unless no witness was asked or answered meanwhile: ${countOf(lateCount, 'stream')}.`]
      : []),
    ...late.map((delay) => `    ${delayOf(delay)}`),
    ...(postdatedCount > 0
      ? [`  POSTDATED, since a witness saw them before their claimed receipt: ${countOf(postdatedCount, 'stream')}.`]
      : []),
    ...postdated.map((delay) => `    ${claimOf(delay)}`),
    ...rules.map(rulesLine),
  ];
}

export function historyLines(history: History | null): string[] {
  if (!history?.restores.length) return [];
  const outcomes = { true: 'still holds', false: 'is LOST', null: 'has no proof in this bundle' };
  return [
    '',
    'Restores: the ledger has lost signed events, and went on under a new origin',
    ...history.restores.map((restore) => `  ${describeRestore(restore)}`),
    ...history.pins.map(
      (pin) => `  Your pin of ${logName(pin)} at ${countOf(pin.size, 'event')} ${outcomes[`${pin.holds}`]}.`,
    ),
  ];
}

export function senderLines({ scope, unstatedSenders, overview: { senders } }: Proven): string[] {
  if (senders.length + unstatedSenders.length === 0) return [];
  const otherwise = unstatedSenders.length > 0 ? 'NOT ALL STATED' : 'no gaps';
  return [
    '',
    `Senders: ${senders.some(isTroubled) ? 'RECORDS MISSING OR MISNUMBERED' : otherwise}`,
    scope.kind === 'all'
      ? "  Recomputed from the senders' streams."
      : "  These rest on the operator's signature, and are the worst of them. Only an export of --all has all, and lets them be recomputed.",
    ...senders.map((sender) => `  ${sender.id}: ${describeSender(sender)}.`),
    ...(unstatedSenders.length > 0 ? [`  The operator does not state the gaps of ${listOf(unstatedSenders)}.`] : []),
  ];
}

export function callLines(calls: CallAccount | null): string[] {
  if (!calls) return [];
  const { expected, missing, rejected, unlisted } = calls;
  const absent = missing.length + rejected.length;
  return [
    '',
    absent > 0 ? 'Expected calls: FAILED (CALLS_MISSING)' : 'Expected calls: OK',
    `  The bundle holds ${whole(expected - absent)} of the ${countOf(expected, 'listed call')}, and ${whole(unlisted)} that are not listed.`,
    ...(missing.length > 0 ? [`  Missing: ${listOf(missing)}.`] : []),
    ...(rejected.length > 0 ? [`  Only rejected records, so no figures: ${listOf(rejected)}.`] : []),
  ];
}
