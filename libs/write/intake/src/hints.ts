import { kebabCase, mapValues, snakeCase } from 'es-toolkit';
import { DATE_ORDERS, describeIssues, nameSchema, ProbativeError, sha256Schema } from '#lib/domain/events';
import { z } from 'zod';
import { columnFlagSchema, type TrialOptions } from '#lib/write/formats';

const MAX_FILE_NAME_LENGTH = 1024;

export const fileNameSchema = z
  .string()
  .min(1)
  .max(MAX_FILE_NAME_LENGTH)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters')
  // For JSON Schema, whose readers may not know Unicode classes.
  .meta({ pattern: '^[^\\x00-\\x1f\\x7f-\\x9f]*$' });

/** These override what a file of trials says. */
export const trialNamesSchema = z
  .object({ evaluation: nameSchema, release: nameSchema, suite: nameSchema, subject: nameSchema })
  .partial();

/** What a sender may say about its finished calls. */
export const callOptionsSchema = z
  .object({
    aiSpeaker: nameSchema,
    dateOrder: z.enum(DATE_ORDERS, 'must be dmy or mdy'),
    actor: nameSchema,
    callVersion: nameSchema,
  })
  .partial();
export type CallOptions = z.infer<typeof callOptionsSchema>;

/** The same, from a request's parameters or a Kafka record's headers. They are checked with the other hints. */
export function callOptionsIn(named: Partial<Record<string, unknown>>): CallOptions {
  const valueOf = (_: unknown, name: string): unknown => (named[snakeCase(name)] ?? named[kebabCase(name)])?.toString();
  return mapValues(callOptionsSchema.shape, valueOf) as CallOptions;
}

const trialOptionsSchema = trialNamesSchema.extend({ columns: z.array(columnFlagSchema).max(250).optional() });

/** For a command's flags. */
export function checkedTrialOptions(options: TrialOptions): TrialOptions {
  const checked = trialOptionsSchema.safeParse(options);
  if (checked.success) return checked.data;
  const { path, message } = describeIssues(checked.error);
  throw new ProbativeError(
    'BAD_INPUT',
    `--${path[0] === 'columns' ? 'column' : String(path[0])} is not usable: ${message}.`,
  );
}

/** What a sender may say about its records. */
export const hintsSchema = z.object({
  file: fileNameSchema.optional(),
  campaign: nameSchema.optional(),
  policyVersion: nameSchema.optional(),
  policyDigest: sha256Schema.optional(),
  ...trialOptionsSchema.shape,
  ...callOptionsSchema.shape,
});
export type Hints = z.infer<typeof hintsSchema>;
