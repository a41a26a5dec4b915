import { mapValues } from 'es-toolkit';
import { z } from 'zod';
import {
  DATE_ORDERS,
  describeIssues,
  isObject,
  nameSchema,
  type DateOrder,
  type JsonObject,
  type Source,
} from '#lib/domain/events';
import { COUNTERPARTIES } from '../engine/types.js';
import { id } from '../platforms/fields.js';
import type { CallShape, FinishedCall } from './call.js';
import { startOf, timesOf } from './call-times.js';
import {
  CALL_NAMES,
  flagSchema,
  isBlank,
  keysFor,
  MARKS_OF_OTHER_EVIDENCE,
  spelledAs,
  squash,
  TURN_NAMES,
  type Report,
} from './members.js';
import { rolesOf } from './speakers.js';

const actor = z.preprocess((name) => (typeof name === 'number' ? String(name) : name), nameSchema);
const counterparty = z.preprocess(spelledAs(COUNTERPARTIES), z.enum(COUNTERPARTIES));

/** What is wrong with a row of a sheet. The call that is made of the rows carries these keys in `row_fault`. */
const ROW_FAULTS = {
  cells: 'the row has more or fewer cells than the header. Quote any text that holds the separator',
  index: 'turn_index must be a whole number',
  repeatedIndex: 'another turn of the call has the same turn_index',
  repeatedId: 'the id is on more than one row of the table of conversations',
  unlisted: 'the conversation_id is not in the table of conversations',
  unsteady:
    'the rows of the call disagree about escalation_path_available, counterparty_type, scenario_type or subject_ref',
};
export type RowFault = keyof typeof ROW_FAULTS;
const rowFaults = new Map<unknown, string>(Object.entries(ROW_FAULTS));

const callKeys = mapValues(CALL_NAMES, keysFor);
const turnKeys = mapValues(TURN_NAMES, keysFor);
const otherMarks = keysFor(MARKS_OF_OTHER_EVIDENCE);
const scoreKeys = keysFor(['score', 'scores']);

const isTwilio = (value: JsonObject): boolean => 'transcript' in value && 'call_sid' in value && !('turns' in value);
const firstGiven = (value: JsonObject, keys: string[]): string | undefined => keys.find((key) => !isBlank(value[key]));
const idKeyOf = (call: JsonObject): string | undefined =>
  isTwilio(call) ? 'call_sid' : firstGiven(call, callKeys.id(call));
/** `turns` may be a count beside the list. */
const listKeyOf = (call: JsonObject): string | undefined =>
  callKeys.turns(call).find((key) => Array.isArray(call[key]));

/** Under a synonym, such a member may be a whole object about the agent. */
const actorKeyOf = (value: JsonObject): string | undefined =>
  firstGiven(
    value,
    callKeys.actor(value).filter((key) => key === 'actor_id' || typeof value[key] !== 'object'),
  );

/** A Twilio transcript's own name for its start wins. */
const withOwnStart = (call: JsonObject): JsonObject =>
  isTwilio(call) && 'started_at' in call && !isBlank(call.start_time) ? { ...call, started_at: null } : call;

/** What a sheet's column showed wins over a flag, which is given for many files at once. */
const dateOrderOf = (call: JsonObject, { dateOrder }: Source): DateOrder | undefined =>
  DATE_ORDERS.find((order) => order === call[callKeys.dateOrder(call)[0] ?? 'date_order']) ?? dateOrder;

/** Whether it has a call's id and a list of turns, however short. */
export const hasIdAndTurns = (value: JsonObject): boolean =>
  listKeyOf(value) !== undefined && idKeyOf(value) !== undefined;

/** Null if it is no text. Chat logs give a list of parts. */
function textIn(value: unknown): string | null {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (!Array.isArray(value)) return null;
  const parts = (value as unknown[]).map((part) =>
    isObject(part) ? (part.text ?? (/^tool/.test(String(part.type)) ? '' : null)) : part,
  );
  return parts.every((part) => typeof part === 'string') ? parts.join(' ') : null;
}

function readCall(call: JsonObject, source: Source, report: Report): FinishedCall {
  function member<Value>(
    schema: z.ZodType<Value>,
    of: JsonObject,
    key?: string,
    above: [] | [string, number] = [],
  ): Value | undefined {
    if (key === undefined) return undefined;
    const parsed = schema.safeParse(of[key]);
    if (parsed.error) report([...above, key], describeIssues(parsed.error).message);
    return parsed.data;
  }
  const reportRow = ({ row_fault: fault }: JsonObject, path: [] | [string, number]): void => {
    const message = rowFaults.get(fault);
    if (message) report(path, message);
  };

  reportRow(call, []);
  const idKey = idKeyOf(call);
  if (idKey === undefined) report(['id'], 'is missing, and must be the id of the call');
  const callId = member(id, call, idKey) ?? '';
  const list = listKeyOf(call) ?? callKeys.turns(call)[0] ?? 'turns';
  const items: unknown[] = Array.isArray(call[list]) ? call[list] : [];
  if (items !== call[list]) report([list], 'must be a list of turns, each with a speaker and a text');
  const turns = items.map((turn, i) => {
    if (isObject(turn)) reportRow(turn, [list, i]);
    else report([list, i], 'must be an object with a speaker and a text');
    return isObject(turn) ? turn : {};
  });

  const roles = rolesOf(turns, source.aiSpeaker, (i, key, message) => report([list, i, key], message));
  const spoken = [...turns.entries()].filter(([i]) => roles[i] !== 'unspoken' && turns[i] === items[i]);
  if (spoken[0] && spoken.every(([, turn]) => turnKeys.text(turn).length === 0))
    report([list, spoken[0][0], 'text'], `is missing: no turn has any of ${TURN_NAMES.text.join(', ')}`);
  const { startedAt, timings } = timesOf(withOwnStart(call), list, spoken, dateOrderOf(call, source), report);
  const utterances = spoken.map(([i, turn], n) => {
    const key = turnKeys.text(turn).find((each) => turn[each] !== null);
    const text = key === undefined ? '' : textIn(turn[key]);
    if (text === null) report([list, i, key ?? 'text'], 'must be text');
    const role = roles[i];
    return {
      speaker: role === 'agent' || role === 'caller' ? role : null,
      text: text ?? '',
      at: timings[n]?.at,
      seconds: timings[n]?.seconds,
      actor: member(actor, turn, actorKeyOf(turn), [list, i]),
    };
  });
  return {
    id: callId,
    startedAt,
    actor:
      member(actor, call, actorKeyOf(call)) ??
      utterances.find((said) => said.speaker !== 'caller' && said.actor)?.actor,
    utterances,
    escalationPathAvailable: member(flagSchema, call, firstGiven(call, callKeys.path(call))),
    counterparty: member(counterparty, call, firstGiven(call, callKeys.counterparty(call))),
  };
}

function isPlainCall(value: JsonObject): boolean {
  if ('turns' in value) return true;
  const list = String(value.kind).startsWith('probative.') ? undefined : listKeyOf(value);
  if (list === undefined || otherMarks(value).length > 0) return false;
  // Much that is no call has `messages`, and `id` could be a task's.
  const idKey = idKeyOf(value);
  if (idKey === undefined && squash(list) === 'messages') return false;
  return squash(idKey ?? 'id') !== 'id' || scoreKeys(value).length === 0;
}

// Building a schema is slow, and a file's calls share their source.
const schemas = new WeakMap<Source, z.ZodType<FinishedCall>>();

export const plainCall: CallShape = {
  recognises: (value) => isTwilio(value) || isPlainCall(value),
  headingOf: (value, source) => ({
    id: value[idKeyOf(value) ?? 'id'],
    startedAt: startOf(withOwnStart(value), dateOrderOf(value, source))?.reading.time,
    actor: actor.safeParse(value[actorKeyOf(value) ?? 'actor_id']).data,
  }),
  schema(source) {
    const schema =
      schemas.get(source) ??
      z
        .custom<JsonObject>()
        .transform((call, context) =>
          readCall(call, source, (path, message) => context.addIssue({ code: 'custom', path, message })),
        );
    schemas.set(source, schema);
    return schema;
  },
};
