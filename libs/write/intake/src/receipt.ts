import { uniq, uniqBy } from 'es-toolkit';
import { CampaignEvent, PROFILE } from '#lib/domain/campaigns';
import {
  countingCalls,
  EMPTY_RECEIPT,
  isSessionStream,
  MAX_PROBLEMS,
  namingSent,
  REJECTION,
  sessionOfStream,
  type Envelope,
  type Outcome,
  type Receipt,
  type ReceiptProblem,
} from '#lib/domain/events';
import { DECISION } from '#lib/domain/policy';
import { NUMBERS_RECEIVED } from '#lib/domain/senders';
import { evaluationOfStream, TRIAL } from '#lib/domain/trials';

const RERUN = ' To run a campaign again, give it a new campaign_id.';

/** The usual cause of a conflict, by the event's type. */
const CONFLICT_HINTS: Record<string, string> = {
  [CampaignEvent.report]: RERUN,
  [CampaignEvent.summary]: RERUN,
  [CampaignEvent.turn]: ' A turn_id must be unique in the whole campaign, not only in its run.',
  [TRIAL]: ' Give each attempt its own repeat, and each run its own --evaluation.',
};

function problemsOf({ type, stream, identity, details }: Envelope, outcome: Outcome | undefined): ReceiptProblem[] {
  const { file, line, index, fault } = details;
  if (type === REJECTION && fault) return [{ kind: 'rejected', file, line, index, ...fault }];
  if (outcome?.status !== 'conflict') return [];
  const kind = type.slice(type.lastIndexOf('.') + 1);
  const message = `${stream} already has ${kind} ${identity}${details.keepIfStale ? ', or the turns before it,' : ''} with other content (event ${outcome.conflictsWith}). That one stands; this one is kept as a conflict.${CONFLICT_HINTS[type] ?? ''}`;
  return [{ kind: 'conflict', file, line, index, path: '$', message }];
}

/** One for each call or rejection, however many turns it has. */
function erasedProblems(erased: Envelope[]): ReceiptProblem[] {
  return uniqBy(erased, ({ stream, identity }) => sessionOfStream(stream) ?? identity).map(({ stream, details }) => {
    const message = `${isSessionStream(stream) ? stream : 'this record'} was erased, so nothing of it is stored again`;
    return { kind: 'erased', file: details.file, line: details.line, index: details.index, path: '$', message };
  });
}

/** What the sender is told. A rejection counts as rejected every time that it is sent. */
export function receiptOf(sent: Envelope[], all: Outcome[] | null): Receipt {
  if (sent.every(({ type }) => type === NUMBERS_RECEIVED)) return EMPTY_RECEIPT;
  const isErased = (i: number): boolean => all?.[i]?.status === 'erased';
  const [envelopes, outcomes] = [sent.filter((_, i) => !isErased(i)), all?.filter((_, i) => !isErased(i))];
  const erased = erasedProblems(sent.filter((_, i) => isErased(i)));
  const valid = outcomes?.filter((_, i) => envelopes[i]?.type !== REJECTION && envelopes[i]?.type !== NUMBERS_RECEIVED);
  const counted = (status: Outcome['status']): number | null =>
    valid?.filter((outcome) => outcome.status === status).length ?? null;
  return {
    accepted: counted('accepted'),
    duplicates: counted('duplicate'),
    conflicts: counted('conflict'),
    rejected: envelopes.filter(({ type }) => type === REJECTION).length + erased.length,
    problems: [...erased, ...envelopes.flatMap((envelope, i) => problemsOf(envelope, outcomes?.[i]))].slice(
      0,
      MAX_PROBLEMS,
    ),
    ...namingSent(
      uniq(envelopes.map(({ stream }) => stream)).flatMap((stream) => evaluationOfStream(stream) ?? []),
      envelopes.flatMap(({ type, identity }) => (type === PROFILE ? identity : [])),
    ),
    ...countingCalls(
      envelopes.flatMap(({ type, details }) => (type === DECISION && details.about ? [details.about] : [])),
    ),
  };
}
