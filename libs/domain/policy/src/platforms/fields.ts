// The parts that the platforms' schemas share.
import { z } from 'zod';
import { isObject, nameSchema, parseTime, requireTime, type JsonObject } from '#lib/domain/events';

export const id = z.union([nameSchema, z.int().transform(String)], { error: 'must be the id of the call' });
/** Platforms write an empty name for none. */
export const name = z.preprocess((value) => (value === '' ? null : value), nameSchema.nullish());
export const seconds = z.number().min(0).max(1e7).nullish();
export const time = z
  .union([z.string(), z.number()], { error: 'must be a time' })
  .superRefine(requireTime)
  .nullish()
  .transform(parseTime);

export const NO_CALL = z.unknown().transform(() => null);

export const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
export const isAmong = (value: unknown, ...names: string[]): boolean => names.some((each) => each === value);
export const sameName = (a: unknown, b: unknown): boolean =>
  isText(a) && isText(b) && a.trim().toLowerCase() === b.trim().toLowerCase();

/** Reads a value by the schema that fits it. A union would report the faults of every other schema too. */
export function chosen<Output>(choose: (value: JsonObject) => z.ZodType<Output>): z.ZodType<Output> {
  return z.unknown().transform((value, context) => {
    if (!isObject(value)) return refuse(context, 'must be an object');
    const parsed = choose(value).safeParse(value);
    for (const issue of parsed.error?.issues ?? []) context.addIssue({ ...issue });
    return parsed.data as Output;
  });
}

export const inside = <Output>(key: string, schema: z.ZodType<Output>): z.ZodType<Output> =>
  z.object({ [key]: schema }).transform((wrapper) => wrapper[key] as Output);

export function refuse(context: z.RefinementCtx, message: string, ...path: (string | number)[]): never {
  context.addIssue({ code: 'custom', message, path });
  return z.NEVER;
}

export const refusal = (message: string, ...path: string[]): z.ZodType<never> =>
  z.unknown().transform((_, context) => refuse(context, message, ...path));

/** Platforms add kinds of row. One that holds text may be speech, so it cannot be passed over. */
export function unknownRow(row: JsonObject, key: string, known: string): z.ZodType<null> {
  const mayBeSpeech = [row.message, row.content, row.text, row.transcript, row.words].flat().some(isText);
  return mayBeSpeech ? refusal(`must be ${known}, since the row holds text that may be speech`, key) : NO_CALL;
}

export const NAME_THE_AI = 'with --ai-speaker NAME (or ?ai_speaker=NAME)';
export const onlyFlatText = (list: string): string =>
  `holds the call only as one text, which does not tell speech from the rest. Send the call with its ${list}`;
