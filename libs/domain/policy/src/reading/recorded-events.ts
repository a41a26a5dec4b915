import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import {
  contentDigest,
  draftOf,
  isName,
  isObject,
  nameSchema,
  parseTime,
  payloadOf,
  rejectionOf,
  schemaRejection,
  sessionStream,
  type DocumentReader,
  type Draft,
  type JsonObject,
} from '#lib/domain/events';
import { ACTIONS, COUNTERPARTIES, SEVERITIES } from '../engine/types.js';
import { platformOf } from '../platforms/platforms.js';
import { RECORDED } from '../streams.js';
import { codeSchema } from '../turns/turn-request.js';
import { readCallTime } from './call-times.js';
import { keysFor } from './members.js';
import { respelled } from './respelling.js';
import { callShapeOf } from './shapes.js';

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

const tellingKeys = keysFor(TELLING_FIELDS);
const sessionKeys = keysFor(['session_id']);

function isRecorded(value: JsonObject): boolean {
  if (TELLING_FIELDS.filter((field) => field in value).length >= ('session_id' in value ? 1 : 2))
    return !platformOf(value);
  if (String(value.kind).startsWith('probative.')) return false;
  // A call's export may have a `sessionId` and an `eventType` too.
  return tellingKeys(value).length >= (sessionKeys(value).length > 0 ? 1 : 2) && !callShapeOf(value);
}

/** A request's stages share its id. Events that lack either part must still not be taken for each other. */
function identityOf(value: JsonObject, data: Buffer): string {
  const [request, stage, event] = [value.request_id, value.event_type, value.event_id].map((part) =>
    isName(part) ? part : null,
  );
  return JSON.stringify(request && stage ? [request, stage] : [request, stage, event ?? contentDigest(data)]);
}

/** A stored event as it was read on arrival. One that version 0.1.0 stored was never respelled, so its figures stand. */
export function recordedValueOf(event: Pick<Draft, 'data' | 'details'>): unknown {
  const [value, { spelling }] = [payloadOf(event), event.details];
  return spelling && isObject(value) ? respelled(value, spelling === 'loose' ? undefined : spelling) : value;
}

export const recordedEventReader: DocumentReader = {
  recognises: isRecorded,
  subjectOf({ value }) {
    const { session_id: id } = respelled(value);
    return { stream: isName(id) ? sessionStream(id) : null };
  },
  read(document) {
    const { policyVersion: headerVersion, policyDigest, dateOrder } = document.source;
    const value = respelled(document.value, dateOrder);
    const parsed = recordedSchema.safeParse(value);
    if (!parsed.success) return [schemaRejection(document, this.subjectOf(document), parsed.error)];
    // Kept with no time it would count in the wrong month for good, and a flag settles it.
    const time = parsed.data.timestamp === null && value.timestamp ? readCallTime(value.timestamp, dateOrder) : null;
    if (time?.time === null && time.isAmbiguous)
      return [rejectionOf(document, this.subjectOf(document), { path: ['timestamp'], message: time.fault })];
    const { session_id, timestamp, policy_decision: decision } = parsed.data;
    const policyVersion = headerVersion ?? decision?.policy_version ?? null;
    const draft = draftOf(document, {
      type: RECORDED,
      stream: sessionStream(session_id),
      // Version 0.1.0 stored any event with a `session_id`, under its names as they were written.
      identity: identityOf(isName(document.value.session_id) ? document.value : value, document.data),
      occurredAt: timestamp,
      details: { policyDigest, ...(!isEqual(value, document.value) && { spelling: dateOrder ?? 'loose' }) },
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
