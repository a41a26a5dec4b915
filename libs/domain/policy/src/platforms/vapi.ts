import { omit } from 'es-toolkit';
import { z } from 'zod';
import { isName, isObject, nameSchema, type JsonObject } from '#lib/domain/events';
import { COUNTERPARTIES } from '../engine/types.js';
import type { FinishedCall, Utterance } from '../reading/call.js';
import {
  conversationOf,
  isAiSpeech,
  isTransferTool,
  tellsOfFailure,
  type Entry,
  type Outcome,
} from './conversation.js';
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
  onlyFlatText,
  refusal,
  seconds,
  time,
  unknownRow,
} from './fields.js';
import { dropping, type Platform } from './platform.js';
import { hexHmac } from './signatures.js';

const REPORT = 'end-of-call-report';

const SPEAKERS = new Map<string, Utterance['speaker']>([
  ...['agent', 'bot', 'assistant', 'ai'].map((role) => [role, 'agent'] as const),
  ...['caller', 'user', 'human', 'customer'].map((role) => [role, 'caller'] as const),
  ['unknown', null],
]);

const said = z.object({ message: z.string(), secondsFromStart: seconds });
const fullRow = said.extend({ time, assistantId: name });
const toolCall = z
  .object({ secondsFromStart: seconds })
  .transform((call): Entry => ({ transfer: 'MADE', seconds: call.secondsFromStart }));

/** The short form, `{ call, messages }`, has only ever had its role, message and offset read. */
function rowOf(isShort: boolean): z.ZodType<Entry | null> {
  return chosen<Entry | null>((row) => {
    const role = typeof row.role === 'string' ? row.role.trim().toLowerCase() : (row.role ?? 'unknown');
    const speaker = typeof role === 'string' ? SPEAKERS.get(role) : undefined;
    if (typeof role === 'string' && /^(system|tool|function)/.test(role)) {
      const transfers =
        !isShort && objectsIn(row.toolCalls).some((call) => isTransferTool(objectIn(call.function).name));
      return transfers ? toolCall : NO_CALL;
    }
    if (speaker === undefined) return unknownRow(row, 'role', '"bot" (the AI), "user", "system" or a tool\'s role');
    if (isShort)
      return said.transform(({ message, secondsFromStart }) => ({ speaker, text: message, seconds: secondsFromStart }));
    // A security filter rewrites what the model gets, and not what was said.
    const original = row.isFiltered === true && isText(row.originalMessage) ? row.originalMessage : null;
    return fullRow.transform(({ message, secondsFromStart, time: at, assistantId }) => ({
      speaker,
      text: original ?? message,
      seconds: secondsFromStart,
      at: secondsFromStart == null ? at : null,
      actor: assistantId,
    }));
  });
}

const FAILED_ENDING = /error-(warm-)?transfer|^call\.forwarding\./;
const FORWARDED = /forwarded-call|forwarding-phone-number|hook-executed-transfer/;

function endingOf(report: JsonObject): Outcome | null {
  const call = objectIn(report.call);
  const reason = [report.endedReason, call.endedReason].find(isText) ?? '';
  const status = objectsIn(objectIn(report.artifact).transfers).at(-1)?.status;
  if (FAILED_ENDING.test(reason) || isAmong(status, 'no-answer', 'busy', 'voicemail', 'failed', 'cancelled'))
    return 'FAILED';
  if (FORWARDED.test(reason) || isAmong(status, 'connected', 'completed')) return 'MADE';
  const results = [objectIn(report.artifact).messages, report.messages].flatMap(objectsIn);
  const last = results.findLast((row) => row.role === 'tool_call_result' && isTransferTool(row.name));
  if (tellsOfFailure(last?.result)) return 'FAILED';
  // The other party may have hung up while the transfer was under way.
  return isAmong(objectIn(report.destination).type, 'number', 'sip') && !reason.includes('transfer') ? 'MADE' : null;
}

const heading = z.object({ id, startedAt: time });
const circumstances = z.object({
  escalation_path_available: z.boolean().nullish(),
  counterparty_type: z.enum(COUNTERPARTIES).nullish(),
  actor_id: nameSchema.nullish(),
});
const rows = z.array(rowOf(false)).nullish();
const lists = { artifact: z.object({ messages: rows }).nullish(), messages: rows };

const shortForm = circumstances.extend({ call: heading, messages: z.array(rowOf(true)) });
const fullReport = circumstances.extend({ call: heading, startedAt: time, ...lists });
const bareCall = circumstances.extend({ ...heading.shape, ...lists }).transform((call) => ({ ...call, call }));

type Parsed = z.infer<typeof shortForm | typeof fullReport> &
  Partial<Pick<z.infer<typeof fullReport>, 'artifact' | 'startedAt'>>;

function callOf(parsed: Parsed, report: JsonObject): FinishedCall {
  const { call, actor_id: actor } = parsed;
  const ending = endingOf(report);
  const listed = parsed.artifact?.messages?.length ? parsed.artifact.messages : (parsed.messages ?? []);
  // A tool call shows when a transfer was tried. Only the ending says whether it was made.
  const toAi = objectIn(report.destination).type === 'assistant';
  const lastOfAi = listed.findLastIndex(isAiSpeech);
  const entries = listed.map((row, i) => {
    if (!row || !('transfer' in row) || ending === 'MADE') return row;
    // An AI that goes on after a transfer that did not fail is another one.
    return ending === null && (toAi || i < lastOfAi) ? { nextActor: null, seconds: row.seconds } : null;
  });
  const { utterances, transfer } = conversationOf(entries, ending);
  return {
    id: call.id,
    startedAt: parsed.startedAt ?? call.startedAt,
    actor: actorOf(report),
    utterances: actor ? utterances.map((each) => omit(each, ['actor'])) : utterances,
    transfer,
    escalationPathAvailable: parsed.escalation_path_available,
    counterparty: parsed.counterparty_type,
  };
}

const callIn = (report: JsonObject): JsonObject => (isObject(report.call) ? report.call : report);

function actorOf(report: JsonObject): string | undefined {
  const { assistantId, squadId, workflowId } = callIn(report);
  return [report.actor_id, assistantId, objectIn(report.assistant).id, squadId, workflowId].find(isName);
}

function schemaFor(report: JsonObject): z.ZodType<FinishedCall | null> {
  const artifact = objectIn(report.artifact);
  const isBare = !('call' in report) && report.type !== REPORT;
  if (isBare && isAmong(report.status, 'scheduled', 'queued', 'ringing', 'in-progress', 'forwarding')) return NO_CALL;
  const hasList = [artifact.messages, report.messages].some(
    (list) => list != null && !(Array.isArray(list) && list.length === 0),
  );
  if (!hasList && [artifact.transcript, report.transcript].some(isText))
    return refusal(onlyFlatText('artifact.messages'));
  const isShort = 'messages' in report && !('artifact' in report) && report.type !== REPORT;
  const schema: z.ZodType<Parsed> = isBare ? bareCall : isShort ? shortForm : fullReport;
  return schema.transform((parsed) => callOf(parsed, report));
}

function isPost({ message }: JsonObject): boolean {
  if (!isObject(message) || !isText(message.type)) return false;
  return (
    ['call', 'artifact', 'assistant', 'timestamp'].some((key) => key in message) ||
    isAmong(message.type, REPORT, 'status-update', 'transcript')
  );
}

const post = inside(
  'message',
  chosen((message) => (message.type === REPORT ? schemaFor(message) : NO_CALL)),
);
const schema = chosen((value) => (isPost(value) ? post : schemaFor(value)));

export const vapi: Platform = {
  recognises: (value) =>
    isPost(value) ||
    value.type === REPORT ||
    ('call' in value && 'messages' in value) ||
    (('call' in value || 'id' in value) && 'messages' in objectIn(value.artifact)) ||
    ('orgId' in value &&
      (['artifact', 'messages', 'endedReason'].some((key) => key in value) || String(value.type).endsWith('Call'))),
  headingOf(value) {
    const report = isPost(value) ? objectIn(value.message) : value;
    return { id: callIn(report).id, startedAt: report.startedAt ?? callIn(report).startedAt, actor: actorOf(report) };
  },
  schema: () => schema,
  lighten: dropping('messagesOpenAIFormatted', 'metadata', 'performanceMetrics', 'nodes'),
  signature: {
    header: 'X-Signature',
    proofOf(header, body) {
      const signature = header('x-signature')
        .toLowerCase()
        .replace(/^sha\d+=/, '');
      if (signature === '') return { given: [header('x-vapi-secret')], expected: (secret) => secret };
      const algorithm = signature.length === 128 ? 'sha512' : 'sha256';
      const signedAt = { time: header('x-timestamp'), minutes: 5 };
      return {
        given: [signature],
        expected: (secret) => hexHmac(secret, [`${signedAt.time}.`, body], algorithm),
        signedAt,
      };
    },
  },
};
