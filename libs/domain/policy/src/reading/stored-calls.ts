// A call may come again: from a retry, a later post, a redacted twin, or with more turns. Its session keeps the policy
// that it began under, and with that policy its reading, so only what is new is decided.
import type { Draft } from '#lib/domain/events';
import type { NamedPolicy } from '../registry.js';
import { REDACTION, withoutMarkup } from '../speech/markup.js';
import { cleanSpeech } from '../turns/speech-text.js';
import { NEW_SESSION, tipAfter, traceOf, type SessionTip, type Trace } from '../turns/trace.js';
import type { CallTurn } from './call-turns.js';

export interface StoredCall {
  policy: NamedPolicy;
  /** Those that stand, in order. */
  decisions: Draft[];
}

function fitsRedacted(redacted: string, text: string): boolean {
  const [first = '', ...pieces] = redacted.split(REDACTION).map((piece) => piece.trim());
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of pieces) at = at === -1 || !text.includes(piece, at) ? -1 : text.indexOf(piece, at) + piece.length;
  return pieces.length > 0 && at !== -1 && text.endsWith(pieces.at(-1) ?? '');
}

const saysTheSame = (a: string, b: string): boolean => a === b || fitsRedacted(a, b) || fitsRedacted(b, a);

function hasSameSetting({ input, actor_id: actor, engine_revision: engine }: Trace, turn: CallTurn): boolean {
  // Version 0.1.0 knew each of these by one name, and stored none if it came under another.
  const agrees = (stored: unknown, given: unknown): boolean => stored === given || (engine === 1 && stored === null);
  const members = ['speaker', 'counterparty_type', 'escalation_path_available'] as const;
  return agrees(actor, turn.actorId) && members.every((name) => agrees(input[name], turn.input[name]));
}

/** The utterances of a turn that the stored one lacks. Null if the two differ. */
function unstoredParts(trace: Trace, turn: CallTurn, isLast: boolean): string[] | null {
  if (!hasSameSetting(trace, turn)) return null;
  if (trace.input.text === turn.input.text) return [];
  const [stored, text] = [withoutMarkup(trace.input.text), withoutMarkup(turn.input.text)];
  if (saysTheSame(stored, text) || (isLast && trace.engine_revision > 1 && stored.startsWith(`${text} `))) return [];
  let length = -1;
  const last = turn.parts.findIndex((part) => (length += cleanSpeech(part).length + 1) === trace.input.text.length);
  return last !== -1 && turn.input.text.startsWith(trace.input.text) ? turn.parts.slice(last + 1) : null;
}

export interface Continuation {
  /** The stored decisions that the call repeats. */
  repeated: Draft[];
  tip: SessionTip;
  /** The turns from the first that is new or differs. */
  rest: CallTurn[];
}

export function continuationOf(turns: [CallTurn, ...CallTurn[]], decisions: Draft[] = []): Continuation {
  const stored = decisions.map((draft) => ({ draft, trace: traceOf(draft) }));
  const fresh = { repeated: [], tip: NEW_SESSION, rest: turns };
  if (stored.length === 0 || stored.some(({ trace }) => trace?.route !== 'call')) return fresh;
  if (turns[0].input.no_speech) return { ...fresh, repeated: decisions.slice(0, 1), rest: [] };

  const [repeated, waiting]: [Draft[], CallTurn[]] = [[], turns.toReversed()];
  let tip = NEW_SESSION;
  for (const { draft, trace } of stored) {
    const turn = waiting.at(-1);
    if (!turn || !trace) break;
    if (!trace.input.no_speech) {
      const parts = unstoredParts(trace, turn, waiting.length === 1);
      if (parts === null) break;
      repeated.push(draft);
      waiting.pop();
      const input = { ...turn.input, text: cleanSpeech(parts.join(' ')) };
      if (parts.length > 0) waiting.push({ ...turn, parts, input, timestamp: null, callStartedAt: undefined });
    }
    tip = tipAfter(draft);
  }
  const rest = waiting.reverse().map((turn, i) => ({ ...turn, requestId: `turn-${repeated.length + i + 1}` }));
  return { repeated, tip, rest };
}
