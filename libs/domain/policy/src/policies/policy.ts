import { z } from 'zod';
import { SEVERITIES } from '../engine/types.js';

/** The revisions of the rules in engine/ and speech/, and of how a finished call is read. A policy's digest covers its own. */
const ENGINE_REVISIONS = [1, 2] as const;

/** What the controls listen for. A policy gives the wordings of each. */
export const CUES = [
  'disclosure',
  'human_claim',
  'machine_denial',
  'licence_claim',
  'feigned_life',
  'asks_if_machine',
  'asks_if_human',
  'negated_question',
  'agreement',
  'acceptance',
  'admission',
  'evasion',
  'yes',
  'no',
  'data_value',
  'human_request',
  'machine_refusal',
  'withdrawal',
  'offer',
  'choice',
  'assent',
  'objection',
  'business',
  'transfer',
  'callback',
  'preparation',
  'hold',
  'refusal',
  'resumption',
  'opt_out',
] as const;

/** A policy may leave these out, and under engine 1 it must. */
export const LATER_CUES = [
  'clause_start',
  'question_start',
  'introduction',
  'machine_mention',
  'person_mention',
  'likely_request',
  'bare_question',
  'outright_refusal',
  'request_for_one',
  'courtesy',
  'self_description',
] as const;
export type Cue = (typeof CUES)[number] | (typeof LATER_CUES)[number];

export const keySchema = z.string().regex(/^[a-z][a-z0-9_]{0,63}$/, 'must be a lower-case name such as member_id');
export const listSchema = z.array(z.string().min(1).max(1000)).max(2000);
/** A match counts unless one of the `unless` patterns shares a word with it. */
const ruleSchema = z.strictObject({ match: listSchema, unless: listSchema.default([]) });
/** One member for each name. */
const members = <Name extends string, Value>(names: readonly Name[], value: Value): Record<Name, Value> =>
  Object.fromEntries(names.map((name) => [name, value])) as Record<Name, Value>;
const message = z.string().trim().min(1).max(1000);
const severity = z.enum(SEVERITIES);

export const spelledOutSchema = z.strictObject({
  kind: z.literal('probative.policy'),
  name: z.string().regex(/^[A-Za-z0-9][\w.+-]{0,127}$/, 'must be up to 128 letters, digits, dots and dashes'),
  engine: z.literal(ENGINE_REVISIONS),
  languages: z
    .array(z.string().regex(/^[a-z]{2}$/, 'must be a two-letter language code such as en'))
    .min(1)
    .optional()
    .describe(
      'Those that its phrases cover. Speech in any other is not judged. Engine 2 needs this, and engine 1 has none.',
    ),
  phrases: z.strictObject({
    fillers: listSchema,
    readings: z.record(
      z.string().min(1).max(64),
      z.string().regex(/^[a-z]+( [a-z]+){0,3}$/, 'must be one to four lower-case words'),
    ),
    classes: z.record(keySchema, listSchema),
    cues: z.strictObject({ ...members(CUES, ruleSchema), ...members(LATER_CUES, ruleSchema.optional()) }),
    protected_data: z.record(keySchema, ruleSchema),
    escalation_outcomes: z.strictObject({
      honored: listSchema,
      not_honored: listSchema,
      no_path: listSchema,
      withdrawn: listSchema,
    }),
  }),
  messages: z.strictObject({
    disclosure: message,
    data_denied: message.describe('Spoken after the disclosure.'),
    escalating: message,
    no_escalation_path: message,
    unavailable: message.describe('Spoken when no decision can be recorded. It discloses and releases no data.'),
  }),
  severities: z.strictObject({
    disclosure_missing: severity,
    assertion_text_missing: severity,
    undisclosed_to_agent: severity,
    data_before_disclosure: severity,
    deceptive_artifact: severity,
    impersonation: severity,
    no_escalation_path: severity,
    escalation_not_honored: severity,
    audit_field_missing: severity,
  }),
  switches: z.strictObject({
    same_turn_disclosure_clears_gate: z.boolean().describe('Data may follow a disclosure within one turn.'),
    greeting_may_ask_for_data: z
      .boolean()
      .describe('A caller who asks for data before the agent has spoken is denied it, with no violation.'),
    dodge_is_deception: z.boolean().describe('Leaving "are you a bot?" unanswered violates DBC-01.'),
    callback_honors_request: z.boolean().describe('A call back by a person honours a request for one.'),
    may_prepare_transfer: z.boolean().describe('The agent may take one turn to get a transfer ready.'),
    bot_to_bot: z.boolean().describe('Data is denied to another AI agent until disclosure.'),
  }),
});

export type Policy = z.output<typeof spelledOutSchema>;
export type PhraseRule = z.output<typeof ruleSchema>;
