import { z } from 'zod';
import { nameSchema, parseTime, timeSchema } from '#lib/domain/events';
import { COUNTERPARTIES } from '../engine/types.js';
import type { CallShape, FinishedCall } from './call.js';

const SPEAKERS = new Map<string, 'agent' | 'caller' | null>([
  ...['agent', 'bot', 'assistant', 'ai'].map((name) => [name, 'agent'] as const),
  ...['caller', 'user', 'human', 'customer'].map((name) => [name, 'caller'] as const),
  ['unknown', null],
]);

export const speaker = z
  .string()
  .transform((name) => name.trim().toLowerCase())
  .refine((name) => SPEAKERS.has(name), 'must be "agent" (the AI) or "caller"')
  .nullish()
  .transform((name) => SPEAKERS.get(name ?? '') ?? null);

export const id = z.union([nameSchema, z.int().transform(String)], { error: 'must be the id of the call' });
export const seconds = z.number().min(0).max(1e7).nullish();
export const time = timeSchema.nullish().transform(parseTime);

export const circumstances = {
  escalation_path_available: z.boolean().nullish(),
  counterparty_type: z.enum(COUNTERPARTIES).nullish(),
  actor_id: nameSchema.nullish(),
};

export const circumstancesOf = (call: z.infer<z.ZodObject<typeof circumstances>>): Partial<FinishedCall> => ({
  escalationPathAvailable: call.escalation_path_available,
  counterparty: call.counterparty_type,
  actor: call.actor_id,
});

const plainSchema = z
  .object({
    id,
    started_at: time,
    turns: z.array(z.object({ speaker, text: z.string(), seconds, timestamp: time })),
    ...circumstances,
  })
  .transform((call): FinishedCall => {
    const utterances = call.turns.map(({ timestamp, ...turn }) => ({ ...turn, at: timestamp }));
    return { ...circumstancesOf(call), id: call.id, startedAt: call.started_at, utterances };
  });

const twilioSchema = z
  .object({
    call_sid: id,
    start_time: time,
    transcript: z.array(z.object({ speaker, text: z.string(), timestamp: seconds })),
    ...circumstances,
  })
  .transform((call): FinishedCall => {
    const utterances = call.transcript.map(({ timestamp, ...turn }) => ({ ...turn, seconds: timestamp }));
    return { ...circumstancesOf(call), id: call.call_sid, startedAt: call.start_time, utterances };
  });

export const plainCall: CallShape = {
  recognises: (value) => 'turns' in value,
  headingOf: (value) => ({ id: value.id, startedAt: value.started_at, actor: value.actor_id }),
  schema: () => plainSchema,
};

export const twilioTranscript: CallShape = {
  recognises: (value) => 'transcript' in value && 'call_sid' in value,
  headingOf: (value) => ({ id: value.call_sid, startedAt: value.start_time, actor: value.actor_id }),
  schema: () => twilioSchema,
};
