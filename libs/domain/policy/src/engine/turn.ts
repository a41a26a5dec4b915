import type { Policy } from '../policies/policy.js';
import type { Heard } from '../speech/listener.js';
import type { Action, Control, ControlResult, EngineInput, SessionState, Violation } from './types.js';

/** Everything that a control may look at. */
export interface Turn {
  policy: Policy;
  state: SessionState;
  input: EngineInput;
  heard: Heard;
  /** False when its speech can neither violate nor satisfy a control. What its sender reports still can. */
  isJudged: boolean;
  /** Both are true when the speaker is not known. */
  mayBeAgent: boolean;
  mayBeCaller: boolean;
}

/** A control's result, whose `next_state` is null when the control leaves the state unchanged. */
export type Ruling = Omit<ControlResult, 'next_state'> & { next_state: string | null };

export function ruling(
  control: Ruling['control'],
  action: Action,
  reasonCode: string,
  nextState: string | null = null,
  violations: Violation[] = [],
): Ruling {
  return { control, action, reason_code: reasonCode, next_state: nextState, violations };
}

export function violation(
  turn: Turn,
  control: Control,
  fault: keyof Policy['severities'],
  description: string,
): Violation {
  return { rule_id: control, severity: turn.policy.severities[fault], description };
}
