import { z } from 'zod';
import { isObject, nameSchema, sha256Schema, timeSchema } from '#lib/domain/events';
import { EVALUATION, TRIAL, TRIAL_BLOCK } from '../streams.js';
import { toRows } from './columns.js';
import { givenTrialSchema } from './trial.js';

export const MAX_BLOCK_TRIALS = 1000;
export const MAX_DECLARED = 5000;

const MEMBERS = Object.keys(givenTrialSchema.shape).length;

const filing = {
  evaluation: nameSchema
    .optional()
    .describe("The parameter `evaluation` overrides it. With neither, the body's digest."),
  release: nameSchema.optional(),
  part: nameSchema.optional().describe('Names one of several senders or files. Each must say that it has finished.'),
};

/** A block's trials as a list, if they were given by column. The schema then refuses what is neither. */
export const listedTrials = (trials: unknown): unknown =>
  (isObject(trials) && Object.keys(trials).length <= MEMBERS && toRows(trials, MAX_BLOCK_TRIALS)) || trials;

export const trialRecordSchema = z.strictObject({ kind: z.literal(TRIAL), ...filing, ...givenTrialSchema.shape });

/** Many trials in one event, which is far cheaper. A correction takes them all. */
export const blockRecordSchema = z.strictObject({
  kind: z.literal(TRIAL_BLOCK),
  ...filing,
  trials: z
    .array(
      givenTrialSchema,
      `must be a list of trials, or lists of one length by member, of at most ${MAX_BLOCK_TRIALS}`,
    )
    .min(1)
    .max(MAX_BLOCK_TRIALS),
});

export const DECLARED_MEANINGS = {
  MEAN: 'The mean of a score.',
  STANDARD_ERROR: 'The standard error of that mean.',
  PLANNED: 'How many trials the tool meant to run, skipped ones included.',
  PASSED: 'How many trials scored 1.',
  FAILED: 'How many trials scored 0.',
  ERRORED: 'How many trials errored.',
  SKIPPED: 'How many trials were skipped.',
} as const;
export type DeclaredMeaning = keyof typeof DECLARED_MEANINGS;

const declaredSchema = z.strictObject({
  name: nameSchema.describe("The tool's word for it."),
  value: z.number(),
  suite: nameSchema.optional().describe('Without a suite or a subject, it covers them all.'),
  subject: nameSchema.optional(),
  score: nameSchema.optional(),
  means: z
    .enum(Object.keys(DECLARED_MEANINGS) as DeclaredMeaning[])
    .optional()
    .describe('The figure of ours that it should equal. Without this it is only shown.'),
  besides: z.int().min(1).optional().describe('Trials that the tool leaves out of this count, such as reruns.'),
});
export type Declared = z.infer<typeof declaredSchema>;

/** What a tool says about its own run. It follows the trials, and until it comes they are still arriving. */
export const evaluationRecordSchema = z.strictObject({
  kind: z.literal(EVALUATION),
  ...filing,
  finished: z.boolean().describe('False if the tool stopped short.'),
  at: timeSchema.optional().describe('When it ran. Without this, evaluations are ordered by receipt.'),
  tool: nameSchema.optional(),
  commit: nameSchema.optional(),
  dirty: z.boolean().optional().describe('Whether the working tree had uncommitted changes.'),
  declared: z.array(declaredSchema).max(MAX_DECLARED).optional().describe("The tool's own totals."),
  sources: z
    .array(z.strictObject({ file: z.string().min(1).max(1024), sha256: sha256Schema }))
    .optional()
    .describe('The files that the trials were read from, the main one first.'),
  reading: z
    .strictObject({ suite: nameSchema, subject: nameSchema, columns: z.array(z.string()) })
    .partial()
    .optional()
    .describe('The options that the files were read with.'),
  fault: z.string().min(1).optional().describe('Why the files could not be read. The record is then a rejection.'),
});
export type EvaluationRecord = z.infer<typeof evaluationRecordSchema>;
