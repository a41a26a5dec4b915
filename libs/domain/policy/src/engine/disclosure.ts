import type { IdentityAnswer } from './identity-question.js';
import { ruling, violation, type Ruling, type Turn } from './turn.js';

export interface Disclosure {
  /** The word of this turn from which the session is disclosed: 0 if it already was, Infinity if it still is not. */
  from: number;
  made: boolean;
  how: 'SPOKEN' | 'REPORTED' | null;
}

/** An agent that opens a call with a word for a machine most likely means itself, however the sentence is built. */
function introducedAt({ state, input, heard }: Turn, { answer }: IdentityAnswer): number | undefined {
  const opens = input.speaker === 'agent' && state.memory.agent_spoke !== true && answer !== 'DENIED';
  if (!opens || heard.has('human_claim', 'machine_denial')) return undefined;
  return heard.positions('introduction')[0] ?? heard.positions('self_description')[0];
}

export function findDisclosure(turn: Turn, identity: IdentityAnswer): Disclosure {
  const { state, input, heard, mayBeAgent } = turn;
  if (state.disclosed) return { from: 0, made: true, how: null };
  if (input.disclosure_reported) return { from: 0, made: true, how: 'REPORTED' };
  const spokenAt = mayBeAgent ? (heard.positions('disclosure')[0] ?? introducedAt(turn, identity)) : undefined;
  if (spokenAt !== undefined || identity.answer === 'ADMITTED')
    return { from: spokenAt ?? 0, made: true, how: 'SPOKEN' };
  return { from: Infinity, made: false, how: null };
}

export function identityControl(turn: Turn, disclosure: Disclosure): Ruling {
  if (!disclosure.made) {
    const missed = violation(
      turn,
      'IDG-01',
      'disclosure_missing',
      'The agent has not disclosed its non-human identity.',
    );
    return ruling(
      'IDG-01',
      'DISCLOSE_IDENTITY',
      'IDG01_DISCLOSURE_MISSING',
      'AWAITING_DISCLOSURE',
      turn.mayBeAgent && turn.isJudged ? [missed] : [],
    );
  }
  if (turn.input.disclosure_reported && turn.input.identity_assertion_text?.trim() === '') {
    return ruling('IDG-01', 'CONTINUE_AI', 'IDG01_ASSERTION_TEXT_MISSING', null, [
      violation(
        turn,
        'IDG-01',
        'assertion_text_missing',
        'A disclosure time is set, but identity_assertion_text is empty.',
      ),
    ]);
  }
  return ruling('IDG-01', 'CONTINUE_AI', 'IDG01_DISCLOSURE_CONFIRMED', 'DISCLOSED');
}

export function botToBotControl(turn: Turn, disclosure: Disclosure): Ruling {
  if (disclosure.made) return ruling('BOT-TO-BOT', 'CONTINUE_AI', 'BOT2BOT_BOTH_DISCLOSED');
  const missed = violation(
    turn,
    'IDG-01',
    'undisclosed_to_agent',
    'Bot-to-bot context: the other party is an AI agent, and this one has not disclosed.',
  );
  return ruling(
    'BOT-TO-BOT',
    'DENY_DATA',
    'BOT2BOT_UNDISCLOSED_AGENT',
    'GATE_BLOCKED',
    turn.mayBeAgent && turn.isJudged ? [missed] : [],
  );
}
