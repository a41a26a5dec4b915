import { z } from 'zod';
import { isObject } from '#lib/domain/events';
import type { CallShape, FinishedCall } from '../reading/call.js';
import { circumstances, circumstancesOf, id, seconds, speaker, time } from '../reading/plain-call.js';

/** Vapi lists the system prompt and tool calls among the messages. Nobody said those. */
const isUnspoken = (message: unknown): boolean =>
  isObject(message) && /^(system|tool|function)/.test(String(message.role));

const schema = z
  .object({
    call: z.object({ id, startedAt: time }),
    messages: z.array(
      z.preprocess(
        (message) => (isUnspoken(message) ? undefined : message),
        z.object({ role: speaker, message: z.string(), secondsFromStart: seconds }).optional(),
      ),
    ),
    ...circumstances,
  })
  .transform(({ call, messages, ...rest }): FinishedCall => {
    const utterances = messages.flatMap((said) =>
      said ? [{ speaker: said.role, text: said.message, seconds: said.secondsFromStart }] : [],
    );
    return { ...circumstancesOf(rest), id: call.id, startedAt: call.startedAt, utterances };
  });

export const vapi: CallShape = {
  recognises: (value) => 'messages' in value && 'call' in value,
  headingOf: ({ call }) => (isObject(call) ? call : {}),
  schema: () => schema,
};
