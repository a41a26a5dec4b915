import { timePlus } from '#lib/domain/events';
import { noteCallLanguages } from '../engine/hearing.js';
import type { Policy } from '../policies/policy.js';
import { holdsWords, withoutMarkup } from '../speech/markup.js';
import { pendingTurn, type PendingTurn } from '../turns/turn-request.js';
import type { FinishedCall, Utterance } from './call.js';

export interface CallTurn extends PendingTurn {
  /** The texts that were read together. */
  parts: string[];
}

/** `order` is its time, on any scale that the others share. */
type Said = Pick<Utterance, 'speaker' | 'text' | 'actor'> & { order: number | null };

const isSpoken = ({ text }: Pick<Utterance, 'text'>): boolean => holdsWords(withoutMarkup(text));

/** One speaker's consecutive utterances, by their times if all have one. Those with no words are left out. */
export function readTogether<Item extends Said>(utterances: Item[]): [Item, ...Item[]][] {
  const spoken = utterances.filter(isSpoken);
  if (spoken.every(({ order }) => order !== null)) spoken.sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
  const turns: [Item, ...Item[]][] = [];
  for (const said of spoken) {
    const turn = turns.at(-1);
    // Two utterances of an unknown speaker may be of two people.
    if (turn && said.speaker !== null && turn[0].speaker === said.speaker && turn[0].actor === said.actor)
      turn.push(said);
    else turns.push([said]);
  }
  return turns;
}

type Placed = Said & Pick<Utterance, 'precedesHandOver'> & { at: string | null; place: number };

function placed({ utterances, startedAt, actor }: FinishedCall): Placed[] {
  const haveOffsets = !startedAt && utterances.every((said) => said.seconds != null || !isSpoken(said));
  return utterances.map(({ speaker, text, seconds, ...own }, place) => {
    const at = own.at ?? (startedAt && seconds != null ? timePlus(startedAt, seconds * 1000) : null);
    const order = haveOffsets ? (seconds ?? null) : at === null ? null : Date.parse(at);
    return { speaker, text, actor: own.actor ?? actor, at, order, place, precedesHandOver: own.precedesHandOver };
  });
}

/** What a caller adds after a hand-over is said to the next AI, which may yet honour it. */
const endsInHandOver = (turn: Placed[]): boolean =>
  turn.some((said, i) => said.precedesHandOver && (said.speaker === 'agent' || i === turn.length - 1));

/**
 * What a policy decides, in order. Engine 1 takes each utterance as it is listed. A call with nothing to decide gives
 * one turn that says so.
 */
export function turnsOfCall(call: FinishedCall, policy: Policy): [CallTurn, ...CallTurn[]] {
  const { id, startedAt = null, transfer } = call;
  const turnOf = (requestId: string, parts: string[], said: Partial<Placed>): CallTurn => {
    const request = {
      session_id: id,
      request_id: requestId,
      speaker: said.speaker,
      text: parts.join(' '),
      timestamp: said.at,
      actor_id: said.actor ?? undefined,
      escalation_path_available: call.escalationPathAvailable,
      counterparty_type: call.counterparty,
    };
    return Object.assign(pendingTurn(request, 'call'), { parts });
  };
  const groups = policy.engine === 1 ? placed(call).map((said): [Placed] => [said]) : readTogether(placed(call));
  const turns = groups.map(([first, ...more], i) => {
    // A later turn with no time of its own has none: borrowing the call's would invent a time to disclosure of 0.
    const at = first.at ?? (i === 0 ? startedAt : null);
    const turn = turnOf(`turn-${i + 1}`, [first.text, ...more.map(({ text }) => text)], { ...first, at });
    const bearsOn = transfer?.outcome === 'MADE' ? first.place < (transfer.after ?? Infinity) : i === groups.length - 1;
    if (transfer && bearsOn) turn.input.transfer = transfer.outcome;
    // Whoever had asked for a person, and perhaps been promised one, got another AI.
    else if (endsInHandOver([first, ...more])) turn.input.transfer = 'FAILED';
    return turn;
  });
  noteCallLanguages(
    policy,
    turns.map(({ input }) => input),
  );
  const [first = turnOf('no-speech', [], { at: startedAt, actor: call.actor }), ...rest] = turns;
  if (turns.length === 0) first.input.no_speech = true;
  if (startedAt !== null && startedAt !== first.timestamp) first.callStartedAt = startedAt;
  return [first, ...rest];
}
