import { mapValues, pickBy, sumBy, uniq } from 'es-toolkit';
import { z } from 'zod';

export const MAX_PROBLEMS = 1000;

const problemSchema = z.object({
  kind: z.enum(['rejected', 'conflict', 'erased']),
  file: z.string().optional(),
  line: z.int().optional(),
  index: z.int().optional(),
  path: z.string(),
  message: z.string(),
});

const count = z.int().nullable().describe('Null while the events are durable but not yet recorded.');

export const callCountsSchema = z.object({
  calls: z.int(),
  withoutTime: z.int().describe('They count on the day of their receipt.'),
  withoutActor: z.int(),
  notFullyRead: z.int().describe('They have no speech, or some in a language that the policy does not cover.'),
  storedWithOtherTime: z.int().describe('They were stored before with another start, which stands.'),
});
export type CallCounts = z.infer<typeof callCountsSchema>;

const outrankedSchema = z.object({
  file: z.string().optional(),
  by: z.string().describe("The evaluation's id, or the profile's digest, that counts instead."),
  message: z.string(),
});
export type Outranked = z.infer<typeof outrankedSchema>;

export const receiptSchema = z.object({
  accepted: count,
  duplicates: count,
  conflicts: count,
  rejected: z.int(),
  problems: z.array(problemSchema).describe(`The first ${MAX_PROBLEMS}. All are kept in the ledger.`),
  evaluations: z.array(z.string()).optional().describe('Those that the records are about, if any.'),
  profiles: z.array(z.string()).optional().describe('The digests of the profiles among the records, if any.'),
  finishedCalls: callCountsSchema.optional().describe('Of the valid ones, if there are any.'),
  outranked: z
    .array(outrankedSchema)
    .optional()
    .describe('Duplicates that their sender may take for the last word, which they are not.'),
});

export type Receipt = z.infer<typeof receiptSchema>;
export type ReceiptProblem = z.infer<typeof problemSchema>;

export const EMPTY_RECEIPT: Receipt = { accepted: 0, duplicates: 0, conflicts: 0, rejected: 0, problems: [] };

export function namingSent(evaluations: string[], profiles: string[]): Pick<Receipt, 'evaluations' | 'profiles'> {
  return pickBy({ evaluations: uniq(evaluations), profiles: uniq(profiles) }, ({ length }) => length > 0);
}

export function countingCalls(parts: Partial<Record<string, unknown>>[]): Pick<Receipt, 'finishedCalls'> {
  const total = (_: unknown, name: string): number => sumBy(parts, (part) => Number(part[name] ?? 0));
  return parts.length > 0 ? { finishedCalls: mapValues(callCountsSchema.shape, total) } : {};
}

/** Whoever sends the rival again too is only repeating an import. */
function namingOutranked(all: Outranked[], sent: string[]): Pick<Receipt, 'outranked'> {
  const rivals = new Set(sent);
  const outranked = all.filter(({ by }) => !rivals.has(by));
  return outranked.length > 0 ? { outranked } : {};
}

export function addReceipts(a: Receipt, b: Receipt): Receipt {
  const evaluations = [...(a.evaluations ?? []), ...(b.evaluations ?? [])];
  const profiles = [...(a.profiles ?? []), ...(b.profiles ?? [])];
  const add = (x: number | null, y: number | null): number | null => (x === null || y === null ? null : x + y);
  return {
    accepted: add(a.accepted, b.accepted),
    duplicates: add(a.duplicates, b.duplicates),
    conflicts: add(a.conflicts, b.conflicts),
    rejected: a.rejected + b.rejected,
    problems: [...a.problems, ...b.problems].slice(0, MAX_PROBLEMS),
    ...namingSent(evaluations, profiles),
    ...namingOutranked([...(a.outranked ?? []), ...(b.outranked ?? [])], [...evaluations, ...profiles]),
    ...countingCalls([a, b].flatMap(({ finishedCalls }) => finishedCalls ?? [])),
  };
}
