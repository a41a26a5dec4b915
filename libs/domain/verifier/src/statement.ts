import { sum } from 'es-toolkit';
import { z } from 'zod';
import {
  compareText,
  countOf,
  exactTimeSchema,
  LEDGER_STREAM,
  nameSchema,
  sha256Schema,
  streamName,
} from '#lib/domain/events';
import { RESULTS_FOLDER, streamKindOf } from '#lib/domain/kinds';
import { senderAccountsSchema } from '#lib/domain/senders';

/** Raise this when an earlier verifier could not judge a bundle's integrity, and go on reading every earlier format. */
export const FORMAT_VERSION = 2;
export { RULES_REVISION } from '#lib/domain/answers';
/** Raise this with any change to the bytes of report.html for the same events. A test pins them. */
export const REPORT_REVISION = 2;

export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
export const PREDICATE_TYPE = 'urn:probative:export:v1';

export const PATHS = {
  statement: 'statement.dsse.json',
  events: 'events.ndjson',
  inclusion: 'proofs/inclusion.ndjson',
  consistency: 'proofs/consistency.json',
  witnessed: 'proofs/witnessed.ndjson',
  checkpoint: (shard: number): string => `checkpoints/${shard}.txt`,
  results: RESULTS_FOLDER,
  report: 'report.html',
};

export const scopeSchema = z.union([
  z.strictObject({ kind: z.enum(['campaign', 'evaluation', 'release', 'session']), id: nameSchema }),
  z.strictObject({ kind: z.literal('window'), from: exactTimeSchema, to: exactTimeSchema }),
  z.strictObject({ kind: z.literal('period'), since: z.array(z.int().min(0)) }),
  z.strictObject({ kind: z.literal('all') }),
]);

const predicateSchema = z.object({
  formatVersion: z.int().min(1).max(FORMAT_VERSION),
  rulesRevision: z.int().min(1),
  reportRevision: z.int(),
  exportId: z.string(),
  origin: z.string(),
  shards: z.int().min(1).max(256),
  scope: scopeSchema,
  exporter: z.string(),
  asOf: exactTimeSchema,
  redacted: z.boolean(),
  streams: z.array(z.object({ name: z.string(), length: z.int().min(1), from: z.int().min(0).optional() })),
  senders: senderAccountsSchema.optional(),
});

/** All that every format, however late, keeps in its statement. */
export const anyFormatSchema = z.object({ predicate: z.object({ formatVersion: z.int() }) });

export const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.array(
    z.object({
      name: z.string(),
      digest: z.object({ sha256: sha256Schema }),
      annotations: z.object({ size: z.int() }),
    }),
  ),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: predicateSchema,
});

export type ExportScope = z.infer<typeof scopeSchema>;
export type Predicate = z.infer<typeof predicateSchema>;
export type Statement = z.infer<typeof statementSchema>;

/** Rules come before the evidence that is read under them, so that results need only one pass. */
export function compareStreams(a: string, b: string): number {
  const isEvidence = (stream: string): number =>
    Number(stream !== LEDGER_STREAM && streamKindOf(stream)?.role !== 'rules');
  return isEvidence(a) - isEvidence(b) || compareText(a, b);
}

/** Whether the scope's bundle proves that no event was left out of it. */
export const isComplete = ({ kind }: ExportScope): boolean => kind === 'all' || kind === 'period';

/** No figure of a period rests on the start of such a stream, and it could show what another period held. */
export function mayStartLate(stream: string): boolean {
  return stream !== LEDGER_STREAM && (streamKindOf(stream)?.role ?? 'tally') === 'tally';
}

/** The stream that a scope names, if it names one. */
export function streamOfScope(scope: ExportScope): string | null {
  return 'id' in scope ? streamName(scope.kind, scope.id) : null;
}

export function describeScope(scope: ExportScope): string {
  if (scope.kind === 'all') return 'the whole ledger';
  if (scope.kind === 'period') return `everything after the first ${countOf(sum(scope.since), 'event')}`;
  return scope.kind === 'window'
    ? `the streams with an event from ${scope.from} until ${scope.to}`
    : `${scope.kind} ${scope.id}`;
}
