import { z } from 'zod';
import {
  contentDigest,
  draftOf,
  isName,
  nameSchema,
  parseTime,
  schemaRejection,
  type DocumentReader,
} from '#lib/domain/events';
import { ACTIONS, COUNTERPARTIES, SEVERITIES } from '../engine/types.js';
import { platformOf } from '../platforms/platforms.js';
import { RECORDED, sessionStream } from '../streams.js';
import { codeSchema } from '../turns/turn-request.js';

// Another system's event is kept whatever it lacks, so every field but the session is read as far as it can be.

const orNull = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodNullable<Schema>> =>
  schema.nullable().catch(null);
const name = orNull(nameSchema);
const time = z.unknown().optional().transform(parseTime);
const state = name.transform((text) => (text === null || codeSchema.safeParse(text).success ? text : 'unreadable'));
const codes = z.array(codeSchema.catch('unreadable')).catch([]);

const violationSchema = z.object({
  rule_id: codeSchema.catch('UNKNOWN'),
  severity: orNull(z.enum(SEVERITIES)),
  description: z.string().catch(''),
});

export const recordedSchema = z.object({
  session_id: nameSchema,
  event_id: name,
  request_id: name,
  event_type: name,
  timestamp: time,
  actor_id: name,
  counterparty_type: orNull(z.enum(COUNTERPARTIES)),
  // States are shown in differences, so free text in their place is not read.
  state_before: state,
  state_after: state,
  partial_failure: z.boolean().catch(false),
  replay_mode: name,
  external_calls_cached: orNull(z.boolean()),
  input_payload: orNull(
    z.object({
      speech_text: orNull(z.string()),
      raw_form_fields: orNull(
        z.object({
          SpeechResult: orNull(z.string()),
          // The format has no field for these inputs, so Probative's own events carry them here.
          speaker: orNull(z.enum(['agent', 'caller'])),
          escalation_path_available: orNull(z.stringbool()),
          can_force_disclosure: orNull(z.stringbool()),
        }),
      ),
    }),
  ),
  policy_decision: orNull(
    z.object({ action: orNull(z.enum(ACTIONS)), reason_code: orNull(codeSchema), policy_version: name }),
  ),
  boundary_violations: z
    .array(violationSchema.catch({ rule_id: 'UNKNOWN', severity: null, description: '' }))
    .catch([]),
  healthcare_governance: orNull(
    z.object({
      disclosure_timestamp: time,
      identity_assertion_text: orNull(z.string()),
      deceptive_artifact_flags: codes,
      phi_accessed: codes,
      escalation_timestamp: time,
      escalation_outcome: orNull(codeSchema),
    }),
  ),
});

export type RecordedEvent = z.infer<typeof recordedSchema>;

const TELLING_FIELDS = [
  'event_type',
  'event_id',
  'execution_context',
  'policy_decision',
  'state_before',
  'boundary_violations',
];

export const recordedEventReader: DocumentReader = {
  recognises: (value) =>
    TELLING_FIELDS.filter((field) => field in value).length >= ('session_id' in value ? 1 : 2) && !platformOf(value),
  subjectOf: ({ value }) => ({ stream: isName(value.session_id) ? sessionStream(value.session_id) : null }),
  read(document) {
    const parsed = recordedSchema.safeParse(document.value);
    if (!parsed.success) return [schemaRejection(document, this.subjectOf(document), parsed.error)];
    const { session_id, request_id, event_type, event_id, timestamp, policy_decision: decision } = parsed.data;
    const { policyVersion: headerVersion, policyDigest } = document.source;
    const policyVersion = headerVersion ?? decision?.policy_version ?? null;
    // A request's stages share its id. Events that lack either part must still not be taken for each other.
    const identity =
      request_id && event_type
        ? [request_id, event_type]
        : [request_id, event_type, event_id ?? contentDigest(document.data)];
    const draft = draftOf(document, {
      type: RECORDED,
      stream: sessionStream(session_id),
      identity: JSON.stringify(identity),
      occurredAt: timestamp,
      details: { policyDigest },
    });
    if (policyVersion === null) return [draft];
    return [
      {
        ...draft,
        decision: {
          policyVersion,
          action: decision?.action ?? null,
          codes: decision?.reason_code ? [decision.reason_code] : [],
        },
      },
    ];
  },
};
