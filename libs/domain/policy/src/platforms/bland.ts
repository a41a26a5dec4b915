import { z } from 'zod';
import { isName, type JsonObject } from '#lib/domain/events';
import type { FinishedCall } from '../reading/call.js';
import { conversationOf, tellsOfFailure, type Entry } from './conversation.js';
import {
  chosen,
  id,
  isAmong,
  isText,
  NAME_THE_AI,
  NO_CALL,
  objectsIn,
  onlyFlatText,
  refusal,
  sameName,
  time,
  unknownRow,
} from './fields.js';
import { dropping, type Platform } from './platform.js';
import { hexHmac } from './signatures.js';

const line = z.object({ text: z.string().nullable(), created_at: time });
const saidBy = (speaker: 'agent' | 'caller'): z.ZodType<Entry> =>
  line.transform(({ text, created_at: at }) => ({ speaker, text: text ?? '', at }));
const [byAi, byOther] = [saidBy('agent'), saidBy('caller')];

/** An action is free text, so it can tell of a failed transfer, but only `transferred_to` shows a made one. */
const action = line.transform(({ text, created_at: at }): Entry | null =>
  /\btransfer/i.test(text ?? '') ? { transfer: tellsOfFailure(text) ? 'FAILED' : 'MADE', at } : null,
);

const WHO_IS_ROBOT = `Bland does not say whose speech "robot" is. Name the AI ${NAME_THE_AI}: "robot" if these rows are the AI's too, or "assistant" if they are the other party's`;

function rowOf(row: JsonObject, aiSpeaker: string | undefined): z.ZodType<Entry | null> {
  if (row.user === 'assistant') return byAi;
  if (row.user === 'user') return byOther;
  if (row.user === 'agent-action') return action;
  if (row.user !== 'robot' || !isText(row.text))
    return unknownRow(row, 'user', '"assistant", "user" or "agent-action"');
  if (sameName(aiSpeaker, 'robot')) return byAi;
  return sameName(aiSpeaker, 'assistant') ? byOther : refusal(WHO_IS_ROBOT, 'user');
}

const actorOf = (call: JsonObject): string | undefined =>
  [call.agent_id, call.persona_id, call.pathway_id].find(isName);

/** Bland also posts log lines during a call, and citations and the like after it. */
function isFinishedCall(post: JsonObject): boolean {
  if (!('transcripts' in post || 'concatenated_transcript' in post))
    return !('event_type' in post || 'category' in post) && post.completed === true;
  const hasEnded =
    isText(post.error_message) || isAmong(post.status, 'completed', 'failed', 'busy', 'no-answer', 'canceled');
  return hasEnded || post.completed !== false;
}

function schemaFor(call: JsonObject, aiSpeaker: string | undefined): z.ZodType<FinishedCall | null> {
  if (!isFinishedCall(call)) return NO_CALL;
  if (objectsIn(call.transcripts).length === 0 && isText(call.concatenated_transcript))
    return refusal(onlyFlatText('transcripts'), 'concatenated_transcript');
  const transcripts = z.array(chosen((row) => rowOf(row, aiSpeaker))).nullish();
  return z.object({ call_id: id, started_at: time, transcripts }).transform((parsed) => {
    const isTransferred = isText(call.transferred_to);
    const entries = (parsed.transcripts ?? []).filter(
      (row) => isTransferred || !(row && 'transfer' in row && row.transfer === 'MADE'),
    );
    const { utterances, transfer } = conversationOf(entries);
    const made = isTransferred && transfer?.outcome !== 'FAILED' ? ({ outcome: 'MADE' } as const) : transfer;
    return { id: parsed.call_id, startedAt: parsed.started_at, actor: actorOf(call), utterances, transfer: made };
  });
}

const isSideNote = (post: JsonObject): boolean =>
  ('category' in post && 'log_level' in post) ||
  isAmong(post.event_type, 'citations', 'post_transfer_transcript', 'evals', 'multiple');

export const bland: Platform = {
  recognises: (value) =>
    ('call_id' in value || 'c_id' in value) &&
    ('concatenated_transcript' in value ||
      ('call_id' in value && 'c_id' in value) ||
      isSideNote(value) ||
      objectsIn(value.transcripts).some((row) => 'user' in row)),
  headingOf: (call) => ({ id: call.call_id, startedAt: call.started_at, actor: actorOf(call) }),
  schema: ({ aiSpeaker }) => chosen((call) => schemaFor(call, aiSpeaker)),
  lighten: dropping('pathway_logs', 'corrected_transcript'),
  signature: {
    header: 'X-Webhook-Signature',
    proofOf: (header, body) => ({
      given: [header('x-webhook-signature').toLowerCase()],
      expected: (secret) => hexHmac(secret, [body]),
    }),
  },
};
