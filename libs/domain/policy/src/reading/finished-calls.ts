import { pickBy } from 'es-toolkit';
import {
  extended,
  isName,
  MAX_NAME_LENGTH,
  parseTime,
  placeOf,
  rejectionOf,
  schemaRejection,
  sessionStream,
  whole,
  type CallCounts,
  type DocumentReader,
  type Draft,
  type Source,
  type SourceDocument,
} from '#lib/domain/events';
import type { NamedPolicy } from '../registry.js';
import { decideTurn, traceOf } from '../turns/trace.js';
import type { CallHeading, FinishedCall } from './call.js';
import { turnsOfCall, type CallTurn } from './call-turns.js';
import { callShapeOf } from './shapes.js';
import { continuationOf, type StoredCall } from './stored-calls.js';
import { unnamedSession } from './unnamed.js';

const MAX_TURNS = 2000;

const versioned = (id: string, { callVersion }: Source): string => (callVersion ? `${id}@${callVersion}` : id);

/** The call with what its sender's flags say of it. */
function asSent(call: FinishedCall, source: Source): FinishedCall {
  const { actor } = source;
  const utterances = actor ? call.utterances.map((said) => ({ ...said, actor })) : call.utterances;
  return { ...call, id: versioned(call.id, source), actor: actor ?? call.actor, utterances };
}

const headingOf = ({ value, source }: SourceDocument): CallHeading =>
  callShapeOf(value)?.headingOf(value, source) ?? {};

/** A call without a usable id gets a session of its own, or no rate would count it. */
function streamOf(document: SourceDocument): string {
  const { id } = headingOf(document);
  const own = isName(id) || Number.isSafeInteger(id) ? versioned(String(id), document.source) : null;
  return sessionStream(isName(own) ? own : unnamedSession(document.value));
}

/** Outside the rejection's identity, which depends on the record alone. */
function withHeading(rejection: Draft, document: SourceDocument): Draft {
  const heading = headingOf(document);
  const [actor, startedAt] = [document.source.actor ?? heading.actor, parseTime(heading.startedAt)];
  const about = isName(actor) ? { actor } : undefined;
  return { ...rejection, occurredAt: startedAt, details: { ...rejection.details, about } };
}

/** What the sender is told of one call. */
function countsOf(
  [first, ...rest]: [CallTurn, ...CallTurn[]],
  stored: Draft | undefined,
  isPartial: boolean,
): CallCounts {
  const start = first.callStartedAt ?? first.timestamp;
  const trace = stored && traceOf(stored);
  const storedStarts = [trace?.call_started_at, trace?.timestamp];
  return {
    calls: 1,
    withoutTime: Number(start === null),
    withoutActor: Number([first, ...rest].every(({ actorId }) => actorId === null)),
    notFullyRead: Number(isPartial || first.input.no_speech === true),
    storedWithOtherTime: Number(
      Boolean(trace && start) && !storedStarts.some((at) => at && [start, first.timestamp].includes(at)),
    ),
  };
}

function draftsOf(
  document: SourceDocument,
  turns: [CallTurn, ...CallTurn[]],
  { policy, decisions }: StoredCall,
): Draft[] {
  const continuation = continuationOf(turns, decisions);
  const { repeated, rest } = continuation;
  let { tip } = continuation;
  let isPartial = repeated.some((draft) => traceOf(draft)?.input.other_languages);
  const decided = rest.map((turn) => {
    const next = decideTurn(policy, tip, turn);
    tip = next.tip;
    isPartial ||= next.input.other_languages !== undefined;
    return next.draft;
  });
  const about = pickBy(countsOf(turns, decisions[0], isPartial), Boolean) as Record<string, number>;
  // Nobody waits to decide these again, so a turn that cannot follow is kept as a conflict.
  const place = { ...placeOf(document), keepIfStale: true };
  return [...repeated, ...decided].map(({ type, stream, identity, occurredAt, decision, details, data }, i) => {
    const { sameness, follows, link } = details;
    const own = extended(place, { sameness, follows, link, about: i === 0 ? about : undefined });
    return { type, stream, identity, occurredAt, decision, details: own, data };
  });
}

/** A finished call is decided turn by turn, and stored as live turns are. */
export function finishedCallReader(policy: () => NamedPolicy, stored?: StoredCall): DocumentReader {
  return {
    recognises: (value) => callShapeOf(value) !== undefined,
    subjectOf: (document) => ({ stream: streamOf(document) }),
    read(document) {
      const { value, source } = document;
      const refused = (message: string): Draft[] => [
        withHeading(rejectionOf(document, this.subjectOf(document), { message }), document),
      ];
      const parsed = callShapeOf(value)?.schema(source).safeParse(value);
      if (parsed?.error)
        return [withHeading(schemaRejection(document, this.subjectOf(document), parsed.error), document)];
      if (!parsed?.data) return [];
      const call = asSent(parsed.data, source);
      if (!isName(call.id)) return refused(`its id and version are over the limit of ${MAX_NAME_LENGTH} characters`);
      const session = stored ?? { policy: policy(), decisions: [] };
      const turns = turnsOfCall(call, session.policy.rules);
      if (turns.length > MAX_TURNS) return refused(`it is over the limit of ${whole(MAX_TURNS)} turns`);
      return draftsOf(document, turns, session);
    },
  };
}
