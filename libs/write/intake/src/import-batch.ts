import { sum } from 'es-toolkit';
import { nameSchema, ProbativeError, sha256Schema, type Draft } from '#lib/domain/events';
import { z } from 'zod';
import { FRAMINGS } from '#lib/write/formats';
import { draftBatches, type BatchLimits } from './draft-batches.js';
import { callOptionsSchema, fileNameSchema, trialNamesSchema } from './hints.js';

/** Decoding and encoding again takes less than half as long as a regular expression. */
const base64Schema = z.string().transform((text, context) => {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.toString('base64') !== text) context.addIssue('must be base64');
  return bytes;
});

const recordSchema = z.object({
  framing: z.enum(FRAMINGS),
  line: z.int().min(1),
  index: z.int().min(0).optional(),
  log: nameSchema.optional(),
  data: base64Schema,
  oversized: z.object({ length: z.int().min(1), sha256: sha256Schema }).optional(),
});

const fileSchema = z.object({
  file: fileNameSchema,
  campaign: nameSchema.optional(),
  ...trialNamesSchema.shape,
  ...callOptionsSchema.shape,
  importId: nameSchema.optional(),
  fileSha256: sha256Schema,
  textSha256: sha256Schema.optional(),
  records: z.array(recordSchema),
});

/** Files that the sender has already cut into records, so that a file of any size can be sent in parts. */
export const importBatchSchema = z.compile(
  z.object({ files: z.array(fileSchema), more: z.boolean().optional().describe('Whether another part follows.') }),
);
export type ImportBatch = z.input<typeof importBatchSchema>;

/** A request of `probative import` has at most 16,384 records, of a few values each. */
const MAX_VALUES = 150_000;

/** Parsed, a body of `{},{},…` takes many times its size. Commas and opening brackets bound the number of its values. */
export function assertFewValues(body: Buffer = Buffer.alloc(0)): void {
  let values = 0;
  for (const mark of Buffer.from(',[{')) {
    for (let at = body.indexOf(mark); at !== -1; at = body.indexOf(mark, at + 1)) {
      if (++values > MAX_VALUES)
        throw new ProbativeError(
          'TOO_LARGE',
          `The body is over the limit of ${MAX_VALUES} JSON values. Send it in parts.`,
        );
    }
  }
}

/** Enough that a request of `probative import` is usually one write. */
const BATCH_DRAFTS = 8000;

/** Each record may be rejected once without counting, so that no file on disk is too broken to be kept. */
export function readImportBatch(
  { files }: z.output<typeof importBatchSchema>,
  limits: BatchLimits,
  policyVersion?: string,
): AsyncGenerator<Draft[], void> {
  const maxRejections = (limits.maxRejections ?? Infinity) + sum(files.map(({ records }) => records.length));
  const sources = files.map(({ records, ...source }) => ({ source: { ...source, policyVersion }, records }));
  return draftBatches(sources, { ...limits, maxRejections }, BATCH_DRAFTS);
}
