import { toSnakeCaseKeys } from 'es-toolkit';
import { z } from 'zod';
import { sha256Hex, isName, isObject, parseTime, timePlus, type JsonObject } from '#lib/domain/events';
import type { FinishedCall } from '../reading/call.js';
import { conversationOf, isTransferTool, tellsOfFailure, type Entry } from './conversation.js';
import { unnamedSession } from '../reading/unnamed.js';
import { chosen, id, inside, isAmong, name, NO_CALL, objectIn, objectsIn, time, unknownRow } from './fields.js';
import type { Platform } from './platform.js';

const UNSPOKEN = ['function_call', 'function_call_output', 'agent_handoff', 'agent_config_update'];

/** Beside text, a message's content may hold images and audio. */
const textOf = (part: unknown): unknown => (isObject(part) ? (part.transcript ?? part.text ?? '') : part);

const message = z
  .object({
    role: z.string(),
    content: z.preprocess((content) => [content].flat().map(textOf), z.array(z.string())),
    created_at: time,
    metrics: z.object({ started_speaking_at: time }).nullish(),
  })
  .transform(({ role, content, created_at: at, metrics }): Entry => ({
    speaker: role === 'assistant' ? 'agent' : 'caller',
    text: content.filter(Boolean).join(' '),
    at: metrics?.started_speaking_at ?? at,
  }));

type Item = JsonObject & { said: Entry | null };

const item = chosen<Item>((given) => {
  // The JavaScript SDK writes some of these in camelCase.
  const written: JsonObject = 'createdAt' in given || 'callId' in given ? toSnakeCaseKeys(given) : given;
  return z.preprocess(() => written, speechIn(written)).transform((said) => ({ ...written, said }));
});

function speechIn(written: JsonObject): z.ZodType<Entry | null> {
  const { type = 'message', role } = written;
  if (isAmong(type, ...UNSPOKEN) || isAmong(role, 'system', 'developer')) return NO_CALL;
  if (type !== 'message') return unknownRow(written, 'type', '"message"');
  return isAmong(role, 'assistant', 'user')
    ? message
    : unknownRow(written, 'role', '"assistant", "user", "system" or "developer"');
}

/** LiveKit's own warm transfer runs as an agent, and hands back when it is done. */
const isWarmTransfer = (...agents: unknown[]): boolean => /warm_?transfer/i.test(String(agents));

/** The places of the tools' outputs that tell of a transfer. A tool that brings in another agent made none. */
function transfersIn(items: Item[]): Set<number> {
  const tools = new Set(items.filter((each) => isTransferTool(each.name)).map((each) => each.call_id));
  const places = new Set<number>();
  let [last, isHandedToAi]: [number | null, boolean] = [null, false];
  for (const [i, { type, role, call_id: tool, new_agent_id: agent }] of items.entries()) {
    if (type === 'function_call' || role === 'user') [last, isHandedToAi] = [null, false];
    if (type === 'function_call_output' && tools.has(tool) && !isHandedToAi) places.add((last = i));
    if (type !== 'agent_handoff' || isWarmTransfer(agent, items[i]?.old_agent_id)) continue;
    isHandedToAi = true;
    if (last !== null) places.delete(last);
  }
  return places;
}

function entriesOf(items: Item[], actor: string | null | undefined): (Entry | null)[] {
  const transfers = transfersIn(items);
  const first = firstAgentOf(items);
  return items.map((each, i) => {
    const { type, new_agent_id: agent } = each;
    if (type === 'agent_handoff' && isName(agent))
      return {
        nextActor: agent === first ? (actor ?? agent) : agent,
        seeksPerson: isWarmTransfer(agent, each.old_agent_id),
      };
    if (!transfers.has(i)) return each.said;
    return { transfer: each.is_error === true || tellsOfFailure(each.output) ? 'FAILED' : 'MADE' };
  });
}

/** A session begins with a hand-over from nobody. */
function firstAgentOf(items: JsonObject[]): string | undefined {
  const handoff = items.find(({ type }) => type === 'agent_handoff');
  return [handoff?.old_agent_id, handoff?.new_agent_id].find(isName);
}

/** A history alone has no id. Its items' ids give one. Their text must not, or the id would confirm a guess at it. */
function idOf(value: JsonObject): unknown {
  if (value.job_id != null) return value.job_id;
  const history = value.items ?? value.chat_history ?? value;
  const [ids, outline] = [JSON.stringify(history).match(/"id":"[^"]*"/g), unnamedSession(history)];
  return ids ? `livekit-${sha256Hex(outline + ids.join()).slice(0, 20)}` : outline;
}

const history = inside('items', z.array(item));
const addedItem = chosen<Item | null>(({ type }) =>
  type === 'conversation_item_added' ? inside('item', item) : NO_CALL,
);
const heading = z.object({
  job_id: id.nullish(),
  agent_name: name,
  audio_recording_started_at: time,
  timestamp: time,
  duration_ms: z.number().min(0).max(1e10).nullish(),
});

function itemsOf(value: JsonObject): z.ZodType<(Item | null)[]> {
  if ('items' in value) return history;
  // The events repeat the history, so they are read only in its absence.
  return value.chat_history == null
    ? inside('events', z.array(addedItem).default([]))
    : inside('chat_history', history);
}

const schemaFor = (value: JsonObject): z.ZodType<FinishedCall> =>
  z
    .intersection(
      heading,
      itemsOf(value).transform((all) => ({ all })),
    )
    .transform(({ all, ...report }) => {
      const items = all.filter((each) => each !== null);
      const { timestamp: end, duration_ms: duration } = report;
      const byDuration = end !== null && duration != null ? timePlus(end, -duration) : null;
      return {
        id: String(idOf(value)),
        startedAt: report.audio_recording_started_at ?? byDuration ?? parseTime(items[0]?.created_at),
        actor: report.agent_name ?? firstAgentOf(items),
        ...conversationOf(entriesOf(items, report.agent_name)),
      };
    });

/** The server's webhooks tell of rooms and tracks, and hold no speech. */
const isRoomEvent = ({ event, ...rest }: JsonObject): boolean =>
  typeof event === 'string' &&
  /^(room|participant|track|egress|ingress)_/.test(event) &&
  ['room', 'egressInfo', 'ingressInfo'].some((key) => key in rest);

const isHistory = (value: unknown): boolean =>
  objectsIn(objectIn(value).items).some(
    (each) => (each.type === 'message' && 'role' in each) || isAmong(each.type, ...UNSPOKEN),
  );

const schema = chosen<FinishedCall | null>((value) => (isRoomEvent(value) ? NO_CALL : schemaFor(value)));

export const livekit: Platform = {
  recognises: (value) =>
    ('job_id' in value && 'room_id' in value) ||
    isHistory(value) ||
    isHistory(value.chat_history) ||
    ('event' in value && isRoomEvent(value)),
  headingOf: (value) => ({ id: idOf(value), startedAt: value.audio_recording_started_at, actor: value.agent_name }),
  schema: () => schema,
  lighten: (_, value) => (isObject(value) && value.chat_history != null ? { ...value, events: undefined } : value),
};
