import {
  correctionDraft,
  correctionOf,
  correctionSchema,
  correctionsInForce,
  describeIssues,
  ProbativeError,
  type Correction,
  type CorrectionRecord,
  type Draft,
  type LedgerEvent,
} from '#lib/domain/events';
import { evaluationOfStream } from '#lib/domain/trials';
import { campaignOfStream, releaseOfStream } from '../streams.js';

function replacementFault(
  { target, replacement }: CorrectionRecord,
  events: LedgerEvent[],
  inForce: Correction[],
): string | null {
  if (target === null || replacement === null) return null;
  const [old, next] = [target, replacement].map((id) => events.find((event) => event.id === id));
  if (!next || next === old || next.type !== old?.type)
    return 'The replacement must be another event of the same kind, in the same stream.';
  const withdrawn = inForce.map((correction) => correction.target);
  if (withdrawn.includes(next.id)) return 'The replacement has itself been retracted or superseded.';
  const rival = inForce.find((other) => other.target === target && ![null, replacement].includes(other.replacement));
  if (rival) return `The event is already superseded. Retract correction ${rival.eventId} first.`;
  if (next.conflictsWith !== null && ![target, ...withdrawn].includes(next.conflictsWith)) {
    return `The replacement conflicts with event ${next.conflictsWith}, which still stands. Supersede that one.`;
  }
  return null;
}

/** `events` hold the stream's corrections and those that this one names. Asking twice for the same one gives a duplicate. */
export function draftCorrection(stream: string, events: LedgerEvent[], request: CorrectionRecord): Draft {
  const parsed = correctionSchema.safeParse(request);
  if (!parsed.success) {
    const { path, message } = describeIssues(parsed.error);
    throw new ProbativeError('BAD_INPUT', `Invalid ${path.join('.')}: ${message}.`);
  }
  const corrections = events.flatMap((event) => correctionOf(event) ?? []);
  const isOfWhole = request.target === null || corrections.some(({ eventId }) => eventId === request.target);
  if (!isOfWhole && (campaignOfStream(stream) ?? releaseOfStream(stream) ?? evaluationOfStream(stream)) === null) {
    throw new ProbativeError(
      'BAD_INPUT',
      `Only the events of a campaign, an evaluation or a release can be corrected, and this one is in ${stream}. A session is corrected as a whole.`,
    );
  }
  const inForce = correctionsInForce(corrections);
  const fault = replacementFault(parsed.data, events, inForce);
  if (fault) throw new ProbativeError('BAD_INPUT', fault);
  const undone = corrections.filter(
    (correction) => correction.target === request.target && !inForce.includes(correction),
  );
  return correctionDraft(stream, parsed.data, undone.length);
}
