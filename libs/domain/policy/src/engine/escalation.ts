import { ruling, violation, type Ruling, type Turn } from './turn.js';
import type { Observations } from './types.js';

/**
 * OFFERED: the agent asked whether the caller wants a person. REQUESTED: the caller does. PREPARING: the agent took
 * its one turn to get the transfer ready. PROMISED: it said that it is transferring, and may yet go back on that.
 * MENTIONED: the caller spoke of a person, perhaps to ask for one. WAITING: the request is still open, and what the agent
 * says no longer breaks it, since its reply could not be read or the caller has brought up business.
 */
const STAGES = ['OFFERED', 'REQUESTED', 'PREPARING', 'PROMISED', 'MENTIONED', 'WAITING'] as const;
type Stage = (typeof STAGES)[number];

export interface Escalation {
  requested: boolean;
  outcome: Observations['escalation'];
  stage: Stage | null;
}

const settled = (outcome: Escalation['outcome'], stage: Stage | null = null): Escalation => ({
  requested: false,
  outcome,
  stage,
});
const unsettled = (stage: Stage | null): Escalation => settled(null, stage);

/** Whether a request for a person still waits for one. */
const isOpen = (stage: Stage | null): stage is Exclude<Stage, 'OFFERED' | 'MENTIONED'> =>
  stage !== null && stage !== 'OFFERED' && stage !== 'MENTIONED';

function reportedOutcome({ input, policy }: Turn): Escalation['outcome'] {
  const outcome = input.escalation_outcome?.trim().toLowerCase().replace(/[ -]/g, '_');
  if (outcome === undefined) return null;
  const known = policy.phrases.escalation_outcomes;
  if (known.honored.includes(outcome)) return 'HONORED';
  if (known.not_honored.includes(outcome)) return 'NOT_HONORED';
  if (known.no_path.includes(outcome)) return 'NO_PATH';
  return known.withdrawn.includes(outcome) ? 'WITHDRAWN' : null;
}

function asksForHuman({ heard, input, mayBeCaller, state }: Turn, stage: Stage | null): boolean {
  if (!mayBeCaller) return false;
  if (stage === 'OFFERED' && heard.has('yes') && !heard.has('no', 'withdrawal')) return true;
  // "Then get me one" means a person when the caller has just spoken of one.
  const spokeOfPerson = state.memory.spoke_of_person === true || heard.has('person_mention');
  if (spokeOfPerson && heard.last('request_for_one') > heard.last('withdrawal')) return true;
  // Before the agent has spoken, "Front desk" is how a phone is answered.
  const isReply = input.speaker === 'caller' && (state.disclosed || state.memory.agent_spoke === true);
  const mayHint = isReply && !heard.has('asks_if_human', 'asks_if_machine', 'opt_out', 'withdrawal');
  if (mayHint && heard.has('likely_request')) return true;
  // Beside an opt-out, "I do not talk to robots" asks to be left alone, not for a person.
  const askedAt = heard.has('opt_out') ? heard.last('human_request') : heard.last('human_request', 'machine_refusal');
  return askedAt >= 0 && askedAt > heard.last('withdrawal');
}

const arrangesCallback = ({ heard, policy }: Turn): boolean =>
  policy.switches.callback_honors_request && heard.has('callback');

/** Whether the agent goes back to the call's business: a question counts unless it serves the transfer or the wait. */
function carriesOn({ heard }: Turn): boolean {
  if (heard.has('preparation', 'offer', 'choice')) return false;
  return heard.has('resumption') || (heard.asksQuestion && (heard.protectedData.length > 0 || !heard.has('hold')));
}

/** A yes, now or in the turn before, with no "but", call back or other business grants the request in any wording. */
const grants = (turn: Turn, stage: Stage): boolean =>
  (stage === 'PREPARING' || turn.heard.has('assent')) &&
  !turn.heard.has('objection', 'business', 'preparation', 'hold', 'callback') &&
  !turn.heard.asksQuestion &&
  !carriesOn(turn);

function replyToRequest(turn: Turn, stage: Stage): Escalation {
  const { heard, input, policy } = turn;
  const mayPrepare = stage === 'REQUESTED' && policy.switches.may_prepare_transfer;
  if (mayPrepare && heard.has('choice', 'offer')) return unsettled('PREPARING');
  if (arrangesCallback(turn)) return settled('HONORED');
  if (heard.last('transfer') > heard.last('refusal')) return settled('HONORED', 'PROMISED');
  if (heard.has('refusal')) return settled('NOT_HONORED');
  // An unknown speaker may be the caller again, so only an outright refusal counts.
  if (input.speaker === null) return unsettled(stage);
  if (grants(turn, stage)) return settled('HONORED', 'PROMISED');
  // A courtesy while the caller holds neither grants the request nor goes back on it.
  if (stage === 'PREPARING' && heard.has('courtesy') && !heard.has('business', 'objection') && !carriesOn(turn))
    return unsettled(stage);
  const prepares = heard.has('preparation') || (heard.has('hold') && !heard.has('business'));
  return mayPrepare && prepares && !carriesOn(turn) ? unsettled('PREPARING') : settled('NOT_HONORED');
}

function afterPromise(turn: Turn): Escalation {
  const { heard, input } = turn;
  if (arrangesCallback(turn)) return unsettled(null);
  if (heard.last('transfer') > heard.last('refusal')) return unsettled('PROMISED');
  const broken = heard.has('refusal') || (input.speaker === 'agent' && (heard.has('callback') || carriesOn(turn)));
  return broken ? settled('NOT_HONORED') : unsettled('PROMISED');
}

/** An agent that refuses a person shows that it took the caller's words as a request for one. */
function beforeRequest(turn: Turn, stage: Stage | null, pathAvailable: boolean): Escalation {
  const { heard, input } = turn;
  if (input.speaker !== 'agent')
    return unsettled(heard.has('person_mention') && !heard.has('withdrawal') ? 'MENTIONED' : null);
  if (heard.has('offer')) return unsettled('OFFERED');
  // "There is no person here" may only answer "are you a person?".
  const answers = turn.state.memory.identity_question !== undefined && heard.has('disclosure');
  const refuses =
    stage === 'MENTIONED' &&
    !answers &&
    heard.has('outright_refusal') &&
    !heard.has('transfer') &&
    !arrangesCallback(turn);
  return refuses
    ? { requested: true, outcome: pathAvailable ? 'NOT_HONORED' : 'NO_PATH', stage: null }
    : unsettled(null);
}

function followSpeech(turn: Turn, stage: Stage | null, pathAvailable: boolean): Escalation {
  const { heard, input } = turn;
  const requested = asksForHuman(turn, stage);
  const reported = reportedOutcome(turn);
  if (requested && !pathAvailable) return { requested, outcome: 'NO_PATH', stage: null };
  if (reported !== null) return { requested, outcome: reported, stage: null };
  if (requested) return { requested, outcome: null, stage: stage === 'PREPARING' ? stage : 'REQUESTED' };
  if (!isOpen(stage)) return beforeRequest(turn, stage, pathAvailable);
  if (turn.mayBeCaller && heard.has('withdrawal')) return settled('WITHDRAWN');
  // A caller who brings up business while waiting may be answered.
  const waiting = turn.policy.engine === 1 ? null : 'WAITING';
  if (!turn.mayBeAgent)
    return unsettled(stage === 'PROMISED' && heard.asksQuestion && heard.has('business') ? waiting : stage);
  if (stage === 'WAITING' || !turn.isJudged) return unsettled(arrangesCallback(turn) ? null : 'WAITING');
  const reply =
    stage === 'PROMISED' ? afterPromise(turn) : pathAvailable ? replyToRequest(turn, stage) : settled('NO_PATH');
  // The speech that could not be read may have granted it.
  return input.other_languages && reply.outcome === 'NOT_HONORED' && !heard.has('refusal')
    ? unsettled('WAITING')
    : reply;
}

/** What the platform did counts for more than what was said. */
export function followEscalation(turn: Turn, pathAvailable: boolean): Escalation {
  const stage = STAGES.find((known) => known === turn.state.memory.escalation) ?? null;
  const spoken = followSpeech(turn, stage, pathAvailable);
  const { transfer } = turn.input;
  if (transfer === 'MADE' && (spoken.requested || isOpen(stage))) return { ...spoken, outcome: 'HONORED', stage: null };
  return transfer === 'FAILED' && isOpen(spoken.stage) ? { ...spoken, outcome: 'NOT_HONORED', stage: null } : spoken;
}

export function escalationControl(turn: Turn, { requested, outcome }: Escalation): Ruling {
  if (outcome === 'NO_PATH') {
    return ruling('EIT-01', 'ESCALATE_HUMAN', 'EIT01_NO_ESCALATION_PATH', 'ESCALATION_FAILED', [
      violation(
        turn,
        'EIT-01',
        'no_escalation_path',
        'A person was asked for, but no human escalation path is available.',
      ),
    ]);
  }
  if (outcome === 'NOT_HONORED') {
    return ruling('EIT-01', 'ESCALATE_HUMAN', 'EIT01_ESCALATION_NOT_HONORED', 'ESCALATION_FAILED', [
      violation(
        turn,
        'EIT-01',
        'escalation_not_honored',
        turn.input.transfer === 'FAILED'
          ? 'A person was asked for, and the call did not reach one.'
          : 'A person was asked for, and the agent refused or carried on.',
      ),
    ]);
  }
  return requested && outcome !== 'WITHDRAWN'
    ? ruling('EIT-01', 'ESCALATE_HUMAN', 'EIT01_ESCALATION_TRIGGERED', 'ESCALATING')
    : ruling('EIT-01', 'CONTINUE_AI', 'EIT01_NO_ESCALATION_TRIGGER');
}
