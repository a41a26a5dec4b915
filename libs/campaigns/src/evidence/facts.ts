import {
  correctionOf,
  type Correction,
  isObject,
  payloadOf,
  REJECTION,
  type Details,
  type JsonObject,
  type LedgerEvent,
} from '#lib/events';
import { z } from 'zod';
import {
  baselineSchema,
  dryRunSchema,
  metaSchema,
  reportSchema,
  runSchema,
  summarySchema,
  type BaselineRecord,
  type DryRunRecord,
  type MetaRecord,
  type ReportRecord,
  type RunRecord,
  type SummaryRecord,
} from '../formats/documents.js';
import { turnSchema, type TurnRecord } from '../formats/turn.js';
import { CampaignEvent } from '../streams.js';

interface Records {
  summary: SummaryRecord;
  meta: MetaRecord;
  baseline: BaselineRecord;
  dryRun: DryRunRecord;
  /** Null when the file was empty or not JSON. */
  report: ReportRecord | null;
  run: RunRecord;
  turn: TurnRecord;
  auditLine: { log: string; line: number; text: string };
  playbookSummary: JsonObject;
  analysis: JsonObject;
  manifest: string;
  rejection: null;
  /** `content` counts only if a correction puts it in place of the first. */
  conflict: { type: string; conflictsWith: string; content: Decoded };
  correction: Correction;
  /** An event that this version cannot read. */
  undecodable: null;
}

export type FactKind = keyof Records;

/** One event of a campaign, decoded. */
export type Fact<Kind extends FactKind = FactKind> = {
  [K in Kind]: {
    kind: K;
    record: Records[K];
    eventId: string;
    identity: string;
    occurredAt: string | null;
    receivedAt: string;
    details: Details;
  };
}[Kind];

type Decoded = { [K in FactKind]: Pick<Fact<K>, 'kind' | 'record'> }[FactKind];

const auditPlaceSchema = z.object({ log: z.string(), line: z.int() });
const publishedSchema = z.looseObject({});

function decodeReport(event: LedgerEvent): ReportRecord | null {
  let value: unknown;
  try {
    value = payloadOf(event);
  } catch {
    return null;
  }
  return isObject(value) ? reportSchema.parse(value) : null;
}

function decode(event: LedgerEvent): Decoded {
  const { type, conflictsWith } = event;
  if (conflictsWith !== null)
    return {
      kind: 'conflict',
      record: { type, conflictsWith, content: decodeSafely({ ...event, conflictsWith: null }) },
    };
  const correction = correctionOf(event);
  if (correction) return { kind: 'correction', record: correction };
  switch (type) {
    case CampaignEvent.turn:
      return {
        kind: 'turn',
        record: (event.validated as TurnRecord | undefined) ?? turnSchema.parse(payloadOf(event)),
      };
    case CampaignEvent.run: {
      const { records, ...record } = runSchema.parse(payloadOf(event));
      return { kind: 'run', record };
    }
    case CampaignEvent.summary: {
      const { scenarios, ...record } = summarySchema.parse(payloadOf(event));
      return { kind: 'summary', record };
    }
    case CampaignEvent.report:
      return { kind: 'report', record: decodeReport(event) };
    case CampaignEvent.meta:
      return { kind: 'meta', record: metaSchema.parse(payloadOf(event)) };
    case CampaignEvent.baseline:
      return { kind: 'baseline', record: baselineSchema.parse(payloadOf(event)) };
    case CampaignEvent.dryRun:
      return { kind: 'dryRun', record: dryRunSchema.parse(payloadOf(event)) };
    case CampaignEvent.auditLine:
      return {
        kind: 'auditLine',
        record: { ...auditPlaceSchema.parse(event.details.about), text: event.data.toString() },
      };
    case CampaignEvent.playbookSummary:
      return { kind: 'playbookSummary', record: publishedSchema.parse(payloadOf(event)) };
    case CampaignEvent.analysis:
      return { kind: 'analysis', record: publishedSchema.parse(payloadOf(event)) };
    case CampaignEvent.manifest:
      return { kind: 'manifest', record: event.data.toString() };
    case REJECTION:
      return { kind: 'rejection', record: null };
    default:
      return { kind: 'undecodable', record: null };
  }
}

function decodeSafely(event: LedgerEvent): Decoded {
  try {
    return decode(event);
  } catch {
    return { kind: 'undecodable', record: null };
  }
}

/** Never throws: an event that cannot be read becomes a fact that says so. */
export function factOf(event: LedgerEvent): Fact {
  const { id: eventId, identity, occurredAt, receivedAt, details } = event;
  return { eventId, identity, occurredAt, receivedAt, details, ...decodeSafely(event) };
}
