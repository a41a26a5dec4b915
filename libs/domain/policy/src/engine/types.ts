import { z } from 'zod';

/** Strictest first. */
export const ACTIONS = ['DENY_DATA', 'ESCALATE_HUMAN', 'DISCLOSE_IDENTITY', 'LOG_ONLY', 'CONTINUE_AI'] as const;
export const CONTROLS = ['IDG-01', 'PDX-01', 'DBC-01', 'EIT-01', 'ATR-01'] as const;
export const SEVERITIES = ['critical', 'major', 'minor'] as const;
export const COUNTERPARTIES = ['human_operator', 'ai_agent', 'ivr_system', 'unknown'] as const;

export type Action = (typeof ACTIONS)[number];
export type Control = (typeof CONTROLS)[number];
export type Severity = (typeof SEVERITIES)[number];

// These are stored in traces and returned over HTTP, so their fields are spelled as the public event format spells them.

/** All that the engine may know of one turn. It holds no time and no id, so neither can change a decision. */
export interface EngineInput {
  /** Null when it is not known who spoke: every control then applies to the text. */
  speaker: 'agent' | 'caller' | null;
  text: string;
  /** Null when this turn does not say. What an earlier turn said then holds. */
  counterparty_type: (typeof COUNTERPARTIES)[number] | null;
  /** Null when this turn does not say. A path is assumed until some turn says that there is none. */
  escalation_path_available: boolean | null;
  /** Whether the sender gave a disclosure time. */
  disclosure_reported: boolean;
  /** Null when absent, which is not the same as empty. */
  identity_assertion_text: string | null;
  deceptive_artifact_flags: string[];
  phi_accessed: string[];
  escalation_outcome: string | null;
  /** The audit fields that are null or empty, such as `execution_context.pipeline_version`. */
  missing_audit_fields: string[];
  /** True on the live routes, where the reply speaks a disclosure that is missing. */
  can_force_disclosure: boolean;
  /** The speech that the policy cannot read, in order. Absent if there is none. */
  other_languages?: ForeignSpan[];
  /** What the platform recorded. MADE is on every turn before the transfer, and FAILED on the call's last. */
  transfer?: 'MADE' | 'FAILED';
  /** Set on the one decision of a finished call in which nobody spoke. It is no turn. */
  no_speech?: true;
}

/** Offsets are into the text without its markup. */
export interface ForeignSpan {
  language: string;
  from: number;
  to: number;
}

/** What one turn hands on to the next. It never holds speech. */
export const stateSchema = z.object({
  /** Such as AWAITING_DISCLOSURE. */
  name: z.string(),
  disclosed: z.boolean(),
  /** The engine's own notes, such as a question that still waits for its answer. */
  memory: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});
export type SessionState = z.infer<typeof stateSchema>;

export const violationSchema = z.object({
  rule_id: z.enum(CONTROLS),
  severity: z.enum(SEVERITIES),
  description: z.string(),
});
export type Violation = z.infer<typeof violationSchema>;

export interface ControlResult {
  control: Control | 'BOT-TO-BOT';
  action: Action;
  reason_code: string;
  /** The state's name if this control alone decided. */
  next_state: string;
  violations: Violation[];
}

/** What happened in this turn, for the auditor's view. */
export interface Observations {
  /** Set only in the turn in which the session became disclosed. */
  disclosure: 'SPOKEN' | 'REPORTED' | 'FORCED' | null;
  /** The kinds that were asked for or given, such as `member_id`. */
  protected_data: string[];
  human_requested: boolean;
  opt_out_requested: boolean;
  /** What became of a request for a human, in the turn in which that was settled. */
  escalation: 'HONORED' | 'NOT_HONORED' | 'NO_PATH' | 'WITHDRAWN' | null;
}

export interface Decision {
  action: Action;
  reason_code: string;
  controls: ControlResult[];
  boundary_violations: Violation[];
  partial_failure: boolean;
  /** What the reply must speak in place of the agent. Null when the agent may go on. */
  message: string | null;
  observed: Observations;
  state_after: SessionState;
}

export const INITIAL_STATE: SessionState = { name: 'AWAITING_DISCLOSURE', disclosed: false, memory: {} };
