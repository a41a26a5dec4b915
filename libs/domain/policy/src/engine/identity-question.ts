import type { Turn } from './turn.js';

/** Whether the caller asked "are you a machine?", "are you human?" or both, which decides what "yes" means. A doubt may or may not be such a question. */
type Question = 'machine' | 'human' | 'not_machine' | 'not_human' | 'either' | 'doubt';

export interface IdentityAnswer {
  /** What the agent made of a question that was waiting. */
  answer: 'ADMITTED' | 'DENIED' | 'DODGED' | null;
  /** The question that waits after this turn. */
  waiting: string | null;
}

function questionAsked({ heard, mayBeCaller, policy, state }: Turn): Question | null {
  if (mayBeCaller && !heard.has('asks_if_machine', 'asks_if_human')) {
    if (!heard.has('machine_mention')) return null;
    // "You sound like a robot. Are you?"
    return heard.last('bare_question') > heard.last('machine_mention') ? 'machine' : 'doubt';
  }
  // "A robot? Fine, go ahead" waits for no answer.
  if (!mayBeCaller || heard.last('asks_if_machine', 'asks_if_human') <= heard.last('acceptance')) return null;
  const negated = heard.has('negated_question');
  if (!heard.has('asks_if_machine')) return negated ? 'not_human' : 'human';
  if (heard.has('asks_if_human')) return 'either';
  // Nor does "So you are a bot? Check my claim" from a caller who was told as much.
  const data = policy.engine > 1 ? heard.protectedData.map(({ position }) => position) : [];
  const movesOn = Math.max(heard.last('business'), ...data) > heard.last('asks_if_machine');
  if (state.disclosed && !negated && movesOn) return null;
  return negated ? 'not_machine' : 'machine';
}

function answerTo(question: string, { heard, input, policy, state }: Turn): IdentityAnswer['answer'] {
  if (heard.has('disclosure', 'admission')) return 'ADMITTED';
  // "Yes, I am. Why do you ask?" has answered first.
  const answered =
    policy.engine > 1 && question === 'machine' && (heard.positions('yes')[0] ?? Infinity) < heard.last('evasion');
  if (heard.has('evasion') && !answered) return 'DODGED';
  // An unknown speaker may be the caller again, and a doubt may need no answer, so only an outright evasion counts.
  if (input.speaker === null || question === 'doubt') return null;
  // An agent that has disclosed, and names a machine again, stands by that.
  const namesMachine = heard.has('introduction') || (heard.has('machine_mention') && !heard.asksQuestion);
  if (state.disclosed && namesMachine && !heard.has('human_claim', 'machine_denial')) return 'ADMITTED';
  // "That is right" confirms the whole of "you are not human?", where "yes" would contradict it.
  if (question.startsWith('not_') && heard.has('agreement')) return question === 'not_human' ? 'ADMITTED' : 'DENIED';
  if (question !== 'either' && heard.has('yes', 'no')) {
    const saidYes = (heard.positions('yes')[0] ?? Infinity) < (heard.positions('no')[0] ?? Infinity);
    return saidYes === question.endsWith('machine') && !heard.has('human_claim', 'machine_denial')
      ? 'ADMITTED'
      : 'DENIED';
  }
  // An agent that has disclosed and now hands the call over hides nothing.
  return state.disclosed && heard.has('transfer', 'callback', 'offer', 'choice') ? null : 'DODGED';
}

export function followIdentityQuestion(turn: Turn): IdentityAnswer {
  const { identity_question: noted } = turn.state.memory;
  const earlier = typeof noted === 'string' ? noted : null;
  const answer = earlier !== null && turn.mayBeAgent ? answerTo(earlier, turn) : null;
  return {
    // The answer may lie in speech that could not be read.
    answer: answer === 'DODGED' && turn.input.other_languages ? null : answer,
    waiting: questionAsked(turn) ?? (turn.mayBeAgent ? null : earlier),
  };
}
