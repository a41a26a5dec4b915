// The names under which people write a call's members, as JSON keys or as columns. The first of each list is the
// documented one, and an earlier name wins over a later one.
import { z } from 'zod';
import type { JsonObject } from '#lib/domain/events';

/** A name without its case and punctuation, so that `IDG-01` is `idg01`. */
export const squash = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

const ACTOR = ['actor_id', 'agent_id', 'assistant_id', 'bot_id', 'actor'];
const START = ['started_at', 'start_time', 'start_timestamp', 'start', 'timestamp', 'datetime', 'time'];

/** Unlike a bare `id`, which in a table may only number the rows, these can mean nothing else. */
export const CALL_ID_NAMES = ['call_id', 'conversation_id', 'session_id', 'call_sid', 'interaction_id'];

export const CALL_NAMES = {
  id: ['id', ...CALL_ID_NAMES],
  turns: ['turns', 'transcript', 'messages', 'utterances'],
  start: [
    ...START,
    'started',
    'call_start',
    'call_start_time',
    'call_time',
    'start_date',
    'call_date',
    'date',
    'created_at',
  ],
  actor: ACTOR,
  path: ['escalation_path_available', 'escalation_available'],
  counterparty: ['counterparty_type'],
  dateOrder: ['date_order'],
};

export const TURN_NAMES = {
  speaker: ['speaker', 'role', 'speaker_role', 'speaker_name', 'speaker_label', 'participant', 'who'],
  text: ['text', 'content', 'message', 'utterance', 'transcript', 'speech', 'transcript_text'],
  time: ['seconds', 'offset', 'offset_seconds', 'seconds_from_start', 'offset_ms', 'start_ms', ...START, 'created_at'],
  actor: ACTOR,
};

/** A trial may hold a conversation, and so may a campaign's file. */
export const MARKS_OF_OTHER_EVIDENCE = [
  ...['task', 'task_id', 'trial', 'reward', 'reward_info', 'sample_id', 'instance_id', 'epoch'],
  ...['overall_pass', 'baseline_pass', 'scenarios_requested', 'ai_memory_ops', 'claims_made'],
];

export const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'string' && value.trim() === '');

/** Gives the keys of an object that stand for any of these names, best first. */
export function keysFor(names: string[]): (value: JsonObject) => string[] {
  // The exact spelling goes first, so that `_id` does not hide `id`.
  const ranks = new Map(names.map((name, rank) => [squash(name), 2 * rank + 1]));
  const exact = new Map(names.map((name, rank) => [name, 2 * rank]));
  const rankOf = (key: string): number => exact.get(key) ?? ranks.get(squash(key)) ?? -1;
  return (value) =>
    Object.keys(value)
      .filter((key) => rankOf(key) !== -1)
      .sort((a, b) => rankOf(a) - rankOf(b));
}

/** Gives the one of these words that a value spells in any case or separator style, or else the value. */
export function spelledAs(words: readonly string[]): <Value>(value: Value) => Value | string {
  const known = new Map(words.map((word) => [squash(word), word]));
  return (value) => (typeof value === 'string' ? (known.get(squash(value)) ?? value) : value);
}

/** Gives an object with these names in place of their other spellings. A name that it already has stands. */
export function renamedTo(names: string[]): (value: JsonObject) => JsonObject {
  const spelled = spelledAs(names);
  return (value) =>
    Object.fromEntries(
      Object.entries(value).map(([key, member]) => [spelled(key) in value ? key : spelled(key), member]),
    );
}

/** True or false, as JSON and spreadsheets write them. */
export const flagSchema = z.preprocess(
  (value) =>
    String(value)
      .trim()
      .replace(/^([01])([.,]0+)?(e[+-]?0+)?$/i, '$1'),
  z.stringbool({
    truthy: ['true', 't', 'yes', 'y', '1'],
    falsy: ['false', 'f', 'no', 'n', '0'],
    error: 'must be true or false, or 1 or 0',
  }),
);

/** Told of each fault of a call, at its path. */
export type Report = (path: (string | number)[], message: string) => void;
