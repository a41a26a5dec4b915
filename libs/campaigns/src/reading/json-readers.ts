import {
  contentDigest,
  draftOf,
  isName,
  isObject,
  itemsOf,
  parseTime,
  rejectionOf,
  schemaRejection,
  type DocumentReader,
  type Draft,
  type JsonObject,
  type SourceDocument,
  type Subject,
} from '#lib/events';
import { z } from 'zod';
import {
  baselineSchema,
  dryRunSchema,
  metaSchema,
  reportSchema,
  runSchema,
  summarySchema,
} from '../formats/documents.js';
import { campaignFileKind, scenarioOfFile, type CampaignFileKind } from '../formats/file-names.js';
import { turnSchema } from '../formats/turn.js';
import { runKey } from '../playbook/runs.js';
import { profileReader } from '../profiles/registration.js';
import { CampaignEvent, RELEASE_SUMMARY, releaseOfRef, releaseStream } from '../streams.js';
import { campaignOf, campaignSubject, noCampaign, reportSubject, turnSubject } from './subjects.js';

interface DocumentKind<Parsed> {
  /** A file with this kind's name is read as this kind, whatever its shape, so that its faults are named exactly. */
  file: CampaignFileKind;
  looksLike: (value: JsonObject) => boolean;
  schema: z.ZodType<Parsed>;
  subjectOf?: (document: SourceDocument) => Subject;
  event: (parsed: Parsed, document: SourceDocument) => Pick<Draft, 'type' | 'identity'> & Partial<Draft>;
  /** The arrays whose items are each checked. */
  lists?: string[];
  /** The events of the records inside this one. They go first, and are kept even if this one is rejected. */
  parts?: (document: SourceDocument) => Draft[];
}

/** Each invalid item costs far more memory than the two bytes it can be written in. */
const MAX_ITEMS = 5000;
const isOverlong = (list: unknown): boolean => Array.isArray(list) && list.length > MAX_ITEMS;

function readAs<Parsed>(kind: DocumentKind<Parsed>, document: SourceDocument, subjectOf = kind.subjectOf): Draft {
  const subject = (): Subject => (subjectOf ?? campaignSubject)(document);
  const overlong = kind.lists?.find((key) => isOverlong(document.value[key]));
  if (overlong)
    return rejectionOf(document, subject(), {
      path: [overlong],
      offset: 0,
      message: `is over the limit of ${MAX_ITEMS} items`,
    });
  const parsed = kind.schema.safeParse(document.value);
  if (!parsed.success) return schemaRejection(document, subject(), parsed.error);
  const { stream } = campaignSubject(document);
  return stream === null ? noCampaign(document) : draftOf(document, { stream, ...kind.event(parsed.data, document) });
}

function readerOf<Parsed>(kind: DocumentKind<Parsed>): DocumentReader {
  return {
    recognises(value, source) {
      const named = campaignFileKind(source.file);
      return named === null ? kind.looksLike(value) : named === kind.file;
    },
    subjectOf: kind.subjectOf ?? campaignSubject,
    read: (document) => {
      const whole = kind.lists?.some((key) => isOverlong(document.value[key]));
      return [...(whole ? [] : (kind.parts?.(document) ?? [])), readAs(kind, document)];
    },
  };
}

/** Items inherit the campaign of the document around them. */
function partsOf(document: SourceDocument, key: string): SourceDocument[] {
  return itemsOf({ ...document, source: { ...document.source, campaign: campaignOf(document) } }, key);
}

const hasSchema = (value: JsonObject, name: string): boolean =>
  typeof value.schema === 'string' && value.schema.startsWith(`${name}/`);

function readReport(document: SourceDocument): Draft {
  const subject = reportSubject(document);
  const parsed = reportSchema.safeParse(document.value);
  if (!parsed.success) return schemaRejection(document, subject, parsed.error);
  const identity = parsed.data.scenario ?? scenarioOfFile(document.source.file);
  if (identity === null)
    return rejectionOf(document, subject, { path: ['scenario'], message: 'missing; expected a scenario id' });
  if (subject.stream === null) return noCampaign(document);
  return draftOf(document, { type: CampaignEvent.report, stream: subject.stream, identity });
}

const reportReader: DocumentReader = {
  recognises: (value, { file }) => (campaignFileKind(file) ?? ('scenario' in value && 'report')) === 'report',
  subjectOf: reportSubject,
  read: (document) => [readReport(document)],
};

const turn: DocumentKind<z.infer<typeof turnSchema>> = {
  file: 'dryRunTurn',
  looksLike: (value) => 'turn_id' in value || 'ai_memory_ops' in value || 'claims_made' in value,
  schema: turnSchema,
  lists: ['tools_called', 'ai_memory_ops', 'claims_made', 'claims_grounded', 'refusals'],
  subjectOf: turnSubject,
  event: (record) => ({
    type: CampaignEvent.turn,
    identity: record.turn_id,
    occurredAt: parseTime(record.timestamp_utc),
    validated: record,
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

function publishedRelease({ value, source }: Pick<SourceDocument, 'value' | 'source'>): string | undefined {
  const folder = /(?:^|[\\/])releases[\\/]([^\\/]+)[\\/]summary\.json/.exec(source.file ?? '')?.[1];
  const ref = [value.version, isObject(value.subject) && value.subject.tag, value.ai_memory_git_ref, folder].find(
    isName,
  );
  return ref && (releaseOfRef(ref) || undefined);
}

const releaseSummaryReader: DocumentReader = {
  recognises: (value, source) =>
    ('verdict' in value || 'substrate_verdict' in value || (isObject(value.campaign) && 'verdict' in value.campaign)) &&
    publishedRelease({ value, source }) !== undefined,
  subjectOf: (document) => ({ stream: releaseStream(publishedRelease(document) ?? '') }),
  read(document) {
    const { campaign, date } = document.value;
    const updatedAt = isObject(campaign) ? parseTime(campaign.updated_at) : null;
    return [
      draftOf(document, {
        type: RELEASE_SUMMARY,
        stream: releaseStream(publishedRelease(document) ?? ''),
        identity: contentDigest(document.data),
        occurredAt: updatedAt ?? (typeof date === 'string' ? parseTime(`${date}T00:00:00Z`) : null),
      }),
    ];
  },
};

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
    looksLike: (value) => 'overall_pass' in value,
    schema: summarySchema,
    lists: ['scenarios', 'skipped_reports'],
    event: (summary) => ({ type: CampaignEvent.summary, identity: 'summary', occurredAt: summary.completed_at }),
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
