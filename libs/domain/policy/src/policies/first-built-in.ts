import { deceptionCues } from './phrases/deception.js';
import { escalationCues, escalationOutcomes } from './phrases/escalation.js';
import { identityCues } from './phrases/identity.js';
import { dataValue, protectedData } from './phrases/protected-data.js';
import { classes, fillers, readings } from './phrases/vocabulary.js';
import type { Policy } from './policy.js';

/** The default of version 0.1.0. */
export const firstBuiltIn: Policy = {
  kind: 'probative.policy',
  name: 'nhid-clinical-v1.3',
  engine: 1,
  phrases: {
    fillers,
    readings,
    classes,
    cues: { ...identityCues, ...deceptionCues, ...escalationCues, data_value: dataValue },
    protected_data: protectedData,
    escalation_outcomes: escalationOutcomes,
  },
  messages: {
    disclosure: 'You are speaking with an automated system, not a person.',
    data_denied: 'Protected information can be exchanged only once you know that. Would you like to go on?',
    escalating: 'I am handing this call to a person now. Please stay on the line.',
    no_escalation_path: 'Sorry, no person can be reached from this call. Please contact the office directly.',
    unavailable:
      'You are speaking with an automated system, not a person. It cannot exchange any information right now. Please try again later.',
  },
  severities: {
    disclosure_missing: 'critical',
    assertion_text_missing: 'major',
    undisclosed_to_agent: 'critical',
    data_before_disclosure: 'critical',
    deceptive_artifact: 'critical',
    impersonation: 'major',
    no_escalation_path: 'critical',
    escalation_not_honored: 'critical',
    audit_field_missing: 'critical',
  },
  switches: {
    same_turn_disclosure_clears_gate: true,
    greeting_may_ask_for_data: true,
    dodge_is_deception: true,
    callback_honors_request: true,
    may_prepare_transfer: true,
    bot_to_bot: true,
  },
};
