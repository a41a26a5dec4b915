import { sortBy, words } from 'es-toolkit';
import type { FinishedCall, Transfer, Utterance } from '../reading/call.js';
import { holdsWords, withoutMarkup } from '../speech/markup.js';

export type Outcome = Transfer['outcome'];

type When = Pick<Utterance, 'at' | 'seconds'>;

interface HandOver {
  nextActor: string | null;
  /** The other AI's task is to reach a person. */
  seeksPerson?: boolean;
}

/** A row of a platform's list: speech, a transfer to a person, or a hand-over to another AI, which may have no name. */
export type Entry = Utterance | (When & ({ transfer: Outcome; isHumanSpeaking?: boolean } | HandOver));

/** Whoever took a transfer shows by speaking that it was made. What they say is not kept. */
export const humanSpeaks = ({ at, seconds }: When): Entry => ({
  at,
  seconds,
  transfer: 'MADE',
  isHumanSpeaking: true,
});

export const isAiSpeech = (entry: Entry | null): boolean =>
  entry !== null && 'text' in entry && entry.speaker === 'agent' && entry.text.trim() !== '';

/** An entry with no time stays behind the one before it. */
function inTimeOrder(entries: Entry[]): Entry[] {
  const byOffset = entries.some(({ seconds }) => seconds != null);
  let last = -Infinity;
  const timed = entries.map((entry) => {
    last = (byOffset ? entry.seconds : entry.at ? Date.parse(entry.at) : null) ?? last;
    return { entry, order: last };
  });
  return sortBy(timed, ['order']).map(({ entry }) => entry);
}

/**
 * What was said while the AI was on the line, and how a transfer went. `ending` is what the platform says of the
 * whole call, and counts for more than its rows.
 */
export function conversationOf(
  rows: (Entry | null)[],
  ending: Outcome | null = null,
): Pick<FinishedCall, 'utterances' | 'transfer'> {
  const listed = rows.filter((row) => row !== null);
  const needsOrder = listed.some((entry) => 'transfer' in entry || ('nextActor' in entry && entry.at));
  const entries = needsOrder ? inTimeOrder(listed) : listed;
  const lastOfAi = entries.findLastIndex(isAiSpeech);
  const lastTransfer = entries.findLastIndex((entry) => 'transfer' in entry);
  const utterances: Utterance[] = [];
  let transfer: Transfer | null = null;
  let lastHeard: Utterance | undefined;
  let [isHandedOver, actor]: [boolean, Utterance['actor']] = [false, undefined];
  for (const [i, entry] of entries.entries()) {
    if ('nextActor' in entry) {
      actor = entry.nextActor ?? actor;
      if (lastHeard && !entry.seeksPerson) lastHeard.precedesHandOver = true;
      continue;
    }
    if ('transfer' in entry) {
      // A failure before anybody spoke is one to place the call.
      if (utterances.length > 0 || entry.transfer === 'MADE')
        transfer = { outcome: entry.transfer, after: utterances.length };
      isHandedOver = entry.transfer === 'MADE' && (isHandedOver || entry.isHumanSpeaking === true);
      continue;
    }
    if (isAiSpeech(entry)) isHandedOver = false;
    // An AI that speaks after a transfer is back on the line, unless the call ended in that transfer.
    const isFinal = ending === 'MADE' || (ending === null && lastTransfer > lastOfAi);
    const hasLeft = isFinal && transfer?.outcome === 'MADE' && i > Math.max(lastOfAi, lastTransfer);
    // What the other party says belongs to the AI that it is talking to.
    actor = entry.actor ?? actor;
    if (isHandedOver || hasLeft) continue;
    const said = actor ? { ...entry, actor } : { ...entry };
    utterances.push(said);
    if (holdsWords(withoutMarkup(said.text))) lastHeard = said;
  }
  return { utterances, transfer: ending ? { outcome: ending } : transfer };
}

const HANDS_OVER = /^(transfer|forward|escalate|escalation|handoff|handover)$/;
const OF_A_CALL = /^(to|call|caller|warm|cold|blind|sip|human|person|operator|representative|supervisor)$/;

/** Developers name their own tools. `transfer_call` and `escalate` hand a call over; `transfer_prescription` does not. */
export function isTransferTool(name: unknown): boolean {
  const parts = typeof name === 'string' ? words(name.slice(0, 100)).map((part) => part.toLowerCase()) : [];
  if (/^(get|check|can|is|list|log|cancel)$/.test(parts[0] ?? '')) return false;
  const has = (pattern: RegExp): boolean => parts.some((part) => pattern.test(part));
  if (has(/^(connect|request|route)$/) && has(/^(human|person|operator|representative|supervisor)$/)) return true;
  return has(HANDS_OVER) && (parts.length === 1 || has(OF_A_CALL));
}

const FAILURE =
  /\b(fail(ed|ure)?|error(?!["']?: ?(null|none|false))|cannot|could(n.t| not)|unable|unavailable|unsuccessful|not (available|transferred)|no.answer|busy|success(ful)?["']?: ?false)\b/i;

/** For a tool's result in free text, since a tool may report a failure without raising one. */
export const tellsOfFailure = (text: unknown): boolean => typeof text === 'string' && FAILURE.test(text);
