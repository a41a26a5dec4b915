import type { Policy } from '../policies/policy.js';
import { Listener } from '../speech/listener.js';
import { auditControl } from './audit.js';
import { dataGateControl, protectedKinds } from './data-gate.js';
import { deceptionControl } from './deception.js';
import { botToBotControl, findDisclosure, identityControl } from './disclosure.js';
import { escalationControl, followEscalation, type Escalation } from './escalation.js';
import { faultDecision } from './fault.js';
import { hearingOf } from './hearing.js';
import { followIdentityQuestion } from './identity-question.js';
import type { Ruling, Turn } from './turn.js';
import { ACTIONS, type Decision, type EngineInput, type SessionState } from './types.js';

const listeners = new WeakMap<Policy, Listener>();

function listenerFor(policy: Policy): Listener {
  let listener = listeners.get(policy);
  if (!listener) listeners.set(policy, (listener = new Listener(policy.phrases)));
  return listener;
}

/** Among equally strict results with no violation between them, these say the most about the turn. */
const TELLING_REASONS = ['BOT2BOT_UNDISCLOSED_AGENT', 'BOT2BOT_BOTH_DISCLOSED', 'PDX01_GATE_CLEARED'];

const rank = ({ action, violations, reason_code: reason }: Ruling): number =>
  ACTIONS.indexOf(action) * 4 + (violations.length > 0 ? 0 : 2) + (TELLING_REASONS.includes(reason) ? 0 : 1);

function messageFor(
  { policy: { messages } }: Turn,
  { action }: Ruling,
  escalation: Escalation,
  disclosed: boolean,
): string | null {
  if (action === 'DISCLOSE_IDENTITY') return messages.disclosure;
  if (action === 'DENY_DATA') return `${messages.disclosure} ${messages.data_denied}`;
  if (action !== 'ESCALATE_HUMAN') return null;
  const message = escalation.outcome === 'NO_PATH' ? messages.no_escalation_path : messages.escalating;
  return disclosed ? message : `${messages.disclosure} ${message}`;
}

function evaluate(policy: Policy, state: SessionState, input: EngineInput): Decision {
  const { text, isJudged } = hearingOf(policy, input);
  const heard = listenerFor(policy).hear(text);
  const turn: Turn = {
    policy,
    state,
    input,
    heard,
    isJudged,
    mayBeAgent: input.speaker !== 'caller',
    mayBeCaller: input.speaker !== 'agent',
  };
  const facesAgent =
    input.counterparty_type === null ? state.memory.faces_agent === true : input.counterparty_type === 'ai_agent';
  const pathAvailable = input.escalation_path_available ?? state.memory.no_escalation_path !== true;

  const identity = followIdentityQuestion(turn);
  const disclosure = findDisclosure(turn, identity);
  const escalation = followEscalation(turn, pathAvailable);
  const rulings = [
    identityControl(turn, disclosure),
    dataGateControl(turn, disclosure),
    deceptionControl(turn, identity),
    escalationControl(turn, escalation),
    auditControl(turn),
  ];
  if (facesAgent && policy.switches.bot_to_bot) rulings.push(botToBotControl(turn, disclosure));

  const winner = rulings.reduce((best, next) => (rank(next) < rank(best) ? next : best));
  const mover = rulings.filter(({ next_state: next }) => next !== null).sort((a, b) => rank(a) - rank(b))[0];
  const violations = rulings.flatMap((each) => each.violations);
  const forced = !disclosure.made && input.can_force_disclosure && turn.mayBeAgent;
  const disclosed = disclosure.made || forced;

  const memory: SessionState['memory'] = {};
  if (!disclosed && ((turn.mayBeAgent && !input.no_speech) || state.memory.agent_spoke === true))
    memory.agent_spoke = true;
  if (facesAgent) memory.faces_agent = true;
  if (!pathAvailable) memory.no_escalation_path = true;
  // A forced disclosure answers the question.
  if (identity.waiting !== null && !forced) memory.identity_question = identity.waiting;
  const spokeOfPerson = turn.mayBeCaller
    ? heard.has('person_mention', 'machine_mention')
    : state.memory.spoke_of_person;
  if (spokeOfPerson === true) memory.spoke_of_person = true;
  if (escalation.stage !== null) memory.escalation = escalation.stage;

  return {
    action: winner.action,
    reason_code: winner.reason_code,
    controls: rulings.map((each) => ({ ...each, next_state: each.next_state ?? state.name })),
    boundary_violations: violations,
    partial_failure: violations.length > 0,
    message: messageFor(turn, winner, escalation, disclosure.made),
    observed: {
      disclosure: forced ? 'FORCED' : disclosure.how,
      protected_data: protectedKinds(turn),
      human_requested: escalation.requested,
      opt_out_requested: turn.mayBeCaller && heard.has('opt_out'),
      escalation: escalation.outcome,
    },
    state_after: { name: mover?.next_state ?? state.name, disclosed, memory },
  };
}

/** Decides one turn. It is pure and never throws. A policy must not be changed once it has been passed in. */
export function decide(policy: Policy, state: SessionState, input: EngineInput): Decision {
  try {
    return evaluate(policy, state, input);
  } catch {
    return faultDecision(state);
  }
}
