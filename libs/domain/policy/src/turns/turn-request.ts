import { z } from 'zod';
import { nameSchema, parseTime, timeSchema } from '#lib/domain/events';
import { COUNTERPARTIES, type EngineInput } from '../engine/types.js';
import { normalSubject } from '../erasure/subject.js';
import { blankedAuditFields } from './audit-fields.js';
import { cleanSpeech } from './speech-text.js';

/** Flags and kinds are quoted in violations, so they must be codes and not free text. */
export const codeSchema = z.string().regex(/^[\w.-]{1,64}$/, 'must be a code such as fake_breathing');
const codes = z.array(codeSchema).max(64).nullish();

export const governanceSchema = z.object({
  disclosure_timestamp: timeSchema.nullish(),
  identity_assertion_text: z.string().nullish(),
  deceptive_artifact_flags: codes,
  phi_accessed: codes,
  escalation_outcome: codeSchema.nullish(),
});

const version = z.string().max(200).nullish();

/** The body of POST /v1/decisions. The governance fields may also come inside `healthcare_governance`. */
export const turnRequestSchema = governanceSchema.extend({
  session_id: nameSchema,
  request_id: nameSchema,
  speaker: z.enum(['agent', 'caller']).nullish(),
  text: z.string(),
  timestamp: timeSchema.nullish(),
  actor_id: z.union([nameSchema, z.literal('')]).nullish(),
  counterparty_type: z.enum(COUNTERPARTIES).nullish(),
  escalation_path_available: z.boolean().nullish(),
  policy_version: nameSchema.nullish(),
  subject_ref: z.string().max(200).nullish(),
  healthcare_governance: governanceSchema.nullish(),
  execution_context: z
    .object({ pipeline_version: version, policy_engine_version: version, nhid_schema_version: version })
    .optional(),
});

export type TurnRequest = z.infer<typeof turnRequestSchema>;

/** How a turn came in: as JSON, from Twilio, or as part of a finished call. */
export type Route = 'decisions' | 'voice' | 'call';

/** A turn that is ready to be decided. */
export interface PendingTurn {
  route: Route;
  sessionId: string;
  requestId: string;
  /** A generated id is left out of the deterministic hash. */
  requestIdGenerated: boolean;
  actorId: string | null;
  timestamp: string | null;
  /** On a finished call's first turn, if the call began at another time. */
  callStartedAt?: string;
  /** The disclosure time that the sender gave. */
  disclosureTimestamp: string | null;
  subjectRef?: string;
  input: EngineInput;
}

export function pendingTurn(request: TurnRequest, route: Route): PendingTurn {
  const governance = { ...request, ...request.healthcare_governance };
  const assertion = governance.identity_assertion_text;
  return {
    route,
    sessionId: request.session_id,
    requestId: request.request_id,
    requestIdGenerated: false,
    actorId: request.actor_id || null,
    timestamp: parseTime(request.timestamp),
    disclosureTimestamp: parseTime(governance.disclosure_timestamp),
    subjectRef: normalSubject(request.subject_ref ?? '') || undefined,
    input: {
      speaker: request.speaker ?? null,
      text: cleanSpeech(request.text),
      counterparty_type: request.counterparty_type ?? null,
      escalation_path_available: request.escalation_path_available ?? null,
      disclosure_reported: typeof governance.disclosure_timestamp === 'string',
      identity_assertion_text: typeof assertion === 'string' ? cleanSpeech(assertion) : null,
      deceptive_artifact_flags: governance.deceptive_artifact_flags ?? [],
      phi_accessed: governance.phi_accessed ?? [],
      escalation_outcome: governance.escalation_outcome ?? null,
      missing_audit_fields: blankedAuditFields(request.actor_id, request.execution_context),
      can_force_disclosure: route !== 'call',
    },
  };
}
