import { toSnakeCaseKeys } from 'es-toolkit';
import { z } from 'zod';
import { isName, type JsonObject } from '#lib/domain/events';
import type { FinishedCall } from '../reading/call.js';
import { conversationOf, type Entry, type Outcome } from './conversation.js';
import {
  chosen,
  id,
  inside,
  isAmong,
  isText,
  name,
  NO_CALL,
  objectIn,
  objectsIn,
  seconds,
  time,
  unknownRow,
} from './fields.js';
import { dropping, type Platform } from './platform.js';
import { hexHmac, valuesIn } from './signatures.js';

const TRANSCRIPTION = 'post_call_transcription';

/** A workflow's tool holds the results of the tools in its steps. */
const resultsIn = (results: unknown): JsonObject[] =>
  objectsIn(results).flatMap((each) => [
    each,
    ...objectsIn(objectIn(each.result).steps).flatMap((step) => resultsIn(step.results)),
  ]);

function outcomeOf({ result, result_value: text, tool_name: tool, is_error: isError }: JsonObject): Outcome[] {
  const isTransfer = tool === 'transfer_to_number';
  const type = [objectIn(result).result_type, isTransfer && text].find(isText) ?? '';
  if (type.includes('transfer_to_number_error') || (isTransfer && isError === true)) return ['FAILED'];
  return /transfer_to_number_[a-z_]{0,30}success/.test(type) ? ['MADE'] : [];
}

const isHandOver = ({ result, tool_name: tool, is_error: isError }: JsonObject): boolean =>
  objectIn(result).result_type === 'transfer_to_agent_success' ||
  (tool === 'transfer_to_agent' && result == null && isError !== true);

// `original_message` is never read: after an interruption it holds words that nobody heard.
const spoken = z.object({
  message: z.string().nullish(),
  time_in_call_secs: seconds,
  agent_metadata: z.object({ agent_id: name }).nullish(),
});

const row = chosen<Entry[] | null>((written) => {
  if (!isAmong(written.role, 'agent', 'user')) return unknownRow(written, 'role', '"agent" or "user"');
  // The application gave this to the model. Nobody said it.
  if (written.contextual_update_info != null) return NO_CALL;
  return spoken.transform(({ message, time_in_call_secs: at, agent_metadata: agent }) => {
    const results = resultsIn(written.tool_results);
    const next = results.find(isHandOver);
    const nextActor = [objectIn(next?.result).to_agent].find(isName) ?? null;
    const speaker = written.role === 'agent' ? 'agent' : 'caller';
    return [
      ...(message ? [{ speaker, text: message, seconds: at, actor: agent?.agent_id } as const] : []),
      ...results.flatMap(outcomeOf).map((transfer) => ({ transfer, seconds: at })),
      ...(next ? [{ nextActor, seconds: at }] : []),
    ];
  });
});

const conversation = z
  .object({
    conversation_id: id,
    agent_id: name,
    agent_name: name,
    metadata: z.object({ start_time_unix_secs: time }).nullish(),
    transcript: z.array(row),
  })
  .transform((call): FinishedCall => ({
    id: call.conversation_id,
    startedAt: call.metadata?.start_time_unix_secs,
    actor: call.agent_id ?? call.agent_name,
    ...conversationOf(call.transcript.flat()),
  }));

const isPost = ({ type, event_timestamp: sentAt, ...rest }: JsonObject): boolean =>
  isText(type) &&
  (type.startsWith('post_call_') || type === 'call_initiation_failure' || (sentAt != null && 'data' in rest));

/** The wire has snake_case, and what the JavaScript SDK returns has camelCase. */
const asOnTheWire = (value: unknown): JsonObject =>
  'conversationId' in objectIn(value) ? toSnakeCaseKeys(objectIn(value)) : objectIn(value);

function isConversation(value: JsonObject): boolean {
  if (!('conversation_id' in value || 'conversationId' in value) || !('transcript' in value)) return false;
  const marked = [objectIn(value.metadata), objectsIn(value.transcript)[0] ?? {}].flatMap(Object.keys);
  return marked.some((key) => /^(start_?time_?unix|time_?in_?call)_?secs$/i.test(key));
}

function isUnderWay({ status, transcript }: JsonObject): boolean {
  return isAmong(status, 'initiated', 'in-progress') || (status === 'processing' && objectsIn(transcript).length === 0);
}

const [post, bare] = [inside('data', conversation), z.preprocess(asOnTheWire, conversation)];
const schema = chosen<FinishedCall | null>((value) => {
  if (isPost(value)) return value.type === TRANSCRIPTION ? post : NO_CALL;
  return isUnderWay(value) ? NO_CALL : bare;
});

export const elevenlabs: Platform = {
  recognises: (value) => ('type' in value && isPost(value)) || isConversation(value),
  headingOf(value) {
    const call = asOnTheWire(isPost(value) ? value.data : value);
    return { id: call.conversation_id, startedAt: objectIn(call.metadata).start_time_unix_secs, actor: call.agent_id };
  },
  schema: () => schema,
  lighten: dropping(
    'full_audio',
    'llm_usage',
    'conversation_turn_metrics',
    'rag_retrieval_info',
    'reasoning',
    'otlp_traces',
  ),
  signature: {
    header: 'ElevenLabs-Signature',
    proofOf(header, body) {
      const signature = header('elevenlabs-signature');
      const [signedAt = ''] = valuesIn(signature, 't');
      return {
        given: valuesIn(signature, 'v0'),
        expected: (secret) => hexHmac(secret, [`${signedAt}.`, body]),
        signedAt: { time: signedAt, minutes: 30 },
      };
    },
  },
};
