import { isObject, parseTime, type DateOrder, type JsonObject } from '#lib/domain/events';
import { ACTIONS, CONTROLS, COUNTERPARTIES, SEVERITIES } from '../engine/types.js';
import { readCallTime } from './call-times.js';
import { flagSchema, renamedTo, spelledAs } from './members.js';

/** Gives a value as the public schema spells it. What it cannot read stays as it is. */
type Spelling = (value: unknown, order?: DateOrder) => unknown;

function members(shape: Record<string, Spelling>): Spelling {
  const [spellings, renamed] = [new Map(Object.entries(shape)), renamedTo(Object.keys(shape))];
  return (value, order) => {
    if (!isObject(value)) return value;
    const entries = Object.entries(renamed(value));
    return Object.fromEntries(entries.map(([key, member]) => [key, spellings.get(key)?.(member, order) ?? member]));
  };
}

const each =
  (spelling: Spelling): Spelling =>
  (value) =>
    Array.isArray(value) ? value.map((item) => spelling(item)) : value;
const same: Spelling = (value) => value;
const name: Spelling = (value) => (Number.isSafeInteger(value) ? String(value) : value);
const flag: Spelling = (value) =>
  typeof value === 'boolean' || typeof value === 'object' ? value : (flagSchema.safeParse(value).data ?? value);
const formFlag: Spelling = (value) => flagSchema.safeParse(value).data?.toString() ?? value;
const time: Spelling = (value, order) => {
  const reading = value && parseTime(value) === null ? readCallTime(value, order) : null;
  return reading?.time && !reading.wholeDay ? reading.time : value;
};
/** Another system's own codes keep their case. */
const reasonCode: Spelling = (value) =>
  typeof value === 'string' && /^((idg|pdx|dbc|eit|atr)01|bot2bot)[ _-]/i.test(value)
    ? value.toUpperCase().replace(/[ -]/g, '_')
    : value;

export const RECORDED_STAGES = ['INGEST', 'VALIDATE', 'STATE', 'POLICY', 'EXEC', 'EVENT', 'PERSIST'];
const state = spelledAs([
  ...['INIT', 'AWAITING_DISCLOSURE', 'DISCLOSED', 'GATE_BLOCKED', 'DATA_EXCHANGE_AUTHORIZED'],
  ...['DECEPTION_FLAGGED', 'ESCALATING', 'ESCALATION_FAILED'],
]);

const event = members({
  session_id: name,
  event_id: name,
  request_id: name,
  event_type: spelledAs(RECORDED_STAGES),
  timestamp: time,
  actor_id: name,
  counterparty_type: spelledAs(COUNTERPARTIES),
  state_before: state,
  state_after: state,
  partial_failure: flag,
  replay_mode: spelledAs(['live', 'cached']),
  external_calls_cached: flag,
  execution_context: members({ pipeline_version: same, policy_engine_version: same, nhid_schema_version: same }),
  input_payload: members({
    speech_text: name,
    raw_form_fields: members({
      SpeechResult: name,
      speaker: spelledAs(['agent', 'caller']),
      escalation_path_available: formFlag,
      can_force_disclosure: formFlag,
    }),
  }),
  policy_decision: members({ action: spelledAs(ACTIONS), reason_code: reasonCode, policy_version: name }),
  boundary_violations: each(
    members({ rule_id: spelledAs(CONTROLS), severity: spelledAs(SEVERITIES), description: same }),
  ),
  healthcare_governance: members({
    disclosure_timestamp: time,
    identity_assertion_text: same,
    deceptive_artifact_flags: same,
    phi_accessed: same,
    escalation_timestamp: time,
    escalation_outcome: spelledAs(['connected', 'unavailable', 'declined_by_caller', 'timeout']),
  }),
});

/** A recorded event with its names, codes, flags and times as the public schema spells them. */
export const respelled = (value: JsonObject, order?: DateOrder): JsonObject => event(value, order) as JsonObject;
