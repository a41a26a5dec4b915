import {
  contentDigest,
  draftOf,
  parseTime,
  rejectionOf,
  schemaRejection,
  type DocumentReader,
  type Draft,
  type JsonObject,
  type SourceDocument,
} from '#lib/domain/events';
import { z } from 'zod';
import { CampaignEvent } from '../evidence/kinds.js';
import {
  baselineSchema,
  dryRunSchema,
  looksLikeSummary,
  metaSchema,
  reportSchema,
  runSchema,
  summarySchema,
} from '../formats/documents.js';
import { campaignFileKind, scenarioOfFile } from '../formats/file-names.js';
import { turnSchema } from '../formats/turn.js';
import { runKey } from '../playbook/run-place.js';
import { profileReader } from '../profiles/registration.js';
import { partsOf, readAs, readerOf, type DocumentFormat } from './document-format.js';
import { releaseSummaryReader } from './release-summary-reader.js';
import { noCampaign, reportSubject, summarySubject, turnSubject } from './subjects.js';

const hasSchema = (value: JsonObject, name: string): boolean =>
  typeof value.schema === 'string' && value.schema.startsWith(`${name}/`);

function readReport(document: SourceDocument): Draft {
  const subject = reportSubject(document);
  const parsed = reportSchema.safeParse(document.value);
  if (!parsed.success) return schemaRejection(document, subject, parsed.error);
  const identity = parsed.data.scenario ?? scenarioOfFile(document.source.file);
  if (identity === null)
    return rejectionOf(document, subject, { path: ['scenario'], message: 'is missing, and must be a scenario id' });
  if (subject.stream === null) return noCampaign(document);
  return draftOf(document, { type: CampaignEvent.report, stream: subject.stream, identity });
}

/** A turn may hold any extra field too. */
const looksLikeReport = (value: JsonObject): boolean =>
  'scenario' in value && ('pass' in value || !('turn_id' in value));

const reportReader: DocumentReader = {
  recognises: (value, { file }) => (campaignFileKind(file) ?? (looksLikeReport(value) && 'report')) === 'report',
  subjectOf: reportSubject,
  read: (document) => [readReport(document)],
};

const turn: DocumentFormat<z.infer<typeof turnSchema>> = {
  file: 'dryRunTurn',
  looksLike: (value) => 'turn_id' in value || 'ai_memory_ops' in value || 'claims_made' in value,
  schema: turnSchema,
  lists: ['tools_called', 'ai_memory_ops', 'claims_made', 'claims_grounded', 'refusals'],
  subjectOf: turnSubject,
  event: (record) => ({
    type: CampaignEvent.turn,
    identity: record.turn_id,
    occurredAt: parseTime(record.timestamp_utc),
  }),
};

/** Published files are rewritten over time, so each content is an event of its own. */
function publishedReader(file: 'playbookSummary' | 'analysis', schemaName: string): DocumentReader {
  return readerOf({
    file,
    looksLike: (value) => hasSchema(value, schemaName),
    schema: z.looseObject({}),
    event: (value, { data }) => ({
      type: CampaignEvent[file],
      identity: contentDigest(data),
      occurredAt: parseTime(value.generated_at_utc),
    }),
  });
}

/** The first that recognises a document reads it. Reports come first because they may hold any extra field. */
export const campaignReaders: DocumentReader[] = [
  reportReader,
  readerOf(turn),
  readerOf({
    file: 'run',
    looksLike: (value) => hasSchema(value, 'phase3-run') || ('records' in value && 'control_arm' in value),
    schema: runSchema,
    lists: ['records'],
    event: (run) => ({
      type: CampaignEvent.run,
      identity: runKey({ scenario: run.scenario_id, arm: run.control_arm, index: run.run_index }),
      occurredAt: run.started_at_utc,
    }),
    parts: (run) => partsOf(run, 'records').map((item) => readAs(turn, item, () => turnSubject(item, run.value))),
  }),
  readerOf({
    file: 'summary',
    looksLike: looksLikeSummary,
    subjectOf: summarySubject,
    schema: summarySchema,
    lists: ['scenarios', 'skipped_reports'],
    event: (summary) => ({ type: CampaignEvent.summary, identity: 'summary', occurredAt: summary.completed_at.time }),
    parts: (summary) => partsOf(summary, 'scenarios').map(readReport),
  }),
  readerOf({
    file: 'baseline',
    looksLike: (value) => 'baseline_pass' in value && !('node_index' in value),
    schema: baselineSchema,
    event: () => ({ type: CampaignEvent.baseline, identity: 'baseline' }),
  }),
  readerOf({
    file: 'dryRun',
    looksLike: (value) => hasSchema(value, 'phase2-orchestration'),
    schema: dryRunSchema,
    event: (dryRun) => ({ type: CampaignEvent.dryRun, identity: 'dry-run', occurredAt: dryRun.generated_at_utc }),
  }),
  publishedReader('playbookSummary', 'phase3-summary'),
  publishedReader('analysis', 'phase4-analysis'),
  readerOf({
    file: 'meta',
    looksLike: (value) =>
      'scenarios_requested' in value || ('campaign_id' in value && ('timing' in value || 'infra' in value)),
    schema: metaSchema,
    event: ({ timing }) => ({
      type: CampaignEvent.meta,
      identity: 'meta',
      occurredAt: timing?.ended_at ?? timing?.end ?? timing?.started_at ?? timing?.start ?? null,
    }),
  }),
  profileReader,
  releaseSummaryReader,
];
