import { isUtf8 } from 'node:buffer';
import {
  mayBeSummary,
  readAuditLine,
  readManifest,
  readUnreadableReport,
  scenarioOfFile,
  unreadableSubject,
} from '#lib/domain/campaigns';
import {
  extended,
  isObject,
  legibleFields,
  messageOf,
  parseStrictJson,
  rejectionOf,
  type Draft,
  type Oversized,
  type Refusal,
  type Source,
  type SourceDocument,
  type SourceRecord,
  type Subject,
} from '#lib/domain/events';
import { readerFor, type Reading } from '#lib/domain/kinds';
import { withSubject } from '#lib/domain/policy';
import { evaluationSubject } from '#lib/domain/trials';
import { contentOf, FORMATS_READ, isJsonObject, type RawRecord } from '#lib/write/formats';
import { rejectDuplicateKey } from './duplicate-keys.js';

export interface RecordLimits extends Reading {
  recordBytes: number;
  jsonDepth: number;
}

/** Turns an untrusted record into drafts. It never throws: whatever cannot be read becomes a rejection. */
export function recognise(raw: RawRecord, source: Source, limits: RecordLimits): Draft[] {
  const { data, oversized } = raw.oversized ? raw : contentOf(raw.data, limits.recordBytes);
  const record: SourceRecord = { source, line: raw.line, index: raw.index, path: [], text: data.toString(), data };
  if (raw.framing === 'unknown') return [rejectUnknown(record, oversized)];
  if (oversized) return reject(record, { oversized, message: tooLarge(oversized, limits.recordBytes) });
  try {
    return read(raw, record, limits);
  } catch (error) {
    return reject(record, { message: `could not be read: ${messageOf(error)}` });
  }
}

/** Whether a record is of a kind that can be sent, valid or not. */
export function isRecognised({ framing, data }: RawRecord, source: Source, jsonDepth: number): boolean {
  if (framing !== 'json') return true;
  const text = data.toString();
  // A parse that fails is slow, and a log may have millions of lines.
  const value = /^\s*\{/.test(text) && parseStrictJson(text, jsonDepth).value;
  if (isObject(value)) return readerFor(value, source) !== undefined;
  // Damaged evidence must be rejected. If it were skipped, an earlier pass would still decide its release.
  const legible = legibleFields(text);
  return readerFor(legible, source) !== undefined || mayBeSummary(legible, source.file);
}

function read({ framing, log }: RawRecord, record: SourceRecord, limits: RecordLimits): Draft[] {
  const { source } = record;
  if (framing === 'audit') return [readAuditLine({ ...record, source: { ...source, file: log ?? source.file } })];
  if (framing === 'manifest') return [readManifest(record)];
  // The sender sets the framing, so check it: otherwise a report could be stored without validation.
  if (framing === 'unreadable-report' && scenarioOfFile(source.file) !== null && !isJsonObject(record.data)) {
    return [readUnreadableReport(record)];
  }
  return readJson(record, limits);
}

function readJson(record: SourceRecord, limits: RecordLimits): Draft[] {
  const { jsonDepth } = limits;
  if (!isUtf8(record.data)) {
    return reject(record, {
      offset: record.text.indexOf('\uFFFD'),
      message: 'not valid UTF-8: save the file as UTF-8',
    });
  }
  const { value, fault } = parseStrictJson(record.text, jsonDepth);
  if (!isObject(value)) return reject(record, fault ?? { message: `expected a JSON object, not ${kindOf(value)}` });
  const reader = readerFor(value, record.source, limits);
  if (!reader) return reject(record, fault ?? { message: UNRECOGNISED });
  const document = extended(record, { value });
  return withSubject(fault ? rejectDuplicateKey(document, reader, fault, jsonDepth) : reader.read(document), value);
}

const UNRECOGNISED =
  'not a known kind of evidence: a turn has turn_id, a report has scenario, a run has control_arm and records, ' +
  'a policy event has session_id and event_type, a call has id and turns, and a profile, a policy or a trial has kind. ' +
  FORMATS_READ;

/** What cannot be parsed may still name its run or campaign, which must then not be judged without it. */
function reject(record: SourceRecord, refusal: Refusal): Draft[] {
  const document = { ...record, value: legibleFields(record.text) };
  const subject = readerFor(document.value, record.source)?.subjectOf(document) ?? ownerOf(document);
  return withSubject([rejectionOf(record, subject, refusal)], document.value);
}

/** What was sent for a release or an evaluation, and cannot be read, must put that in doubt. */
function ownerOf(document: SourceDocument): Subject {
  const { source } = document;
  const subject = unreadableSubject(document);
  return subject.stream === null && (source.release ?? source.evaluation) ? evaluationSubject({}, source) : subject;
}

function contentIn({ data, text }: SourceRecord): string {
  if (text.startsWith('PK\x03\x04')) return 'a zip that is no Inspect log (save a spreadsheet as CSV)';
  if (data.includes(0)) return 'not text';
  if (/^\s*</.test(text)) return 'HTML, or XML that is not JUnit';
  if (text.trim() === '') return 'empty';
  return /^\s*[[{]/.test(text) ? 'not a known kind of evidence' : 'text that is neither JSON nor a table of scores';
}

/** One rejection for a whole input. Its sender has kept only the start. */
function rejectUnknown(record: SourceRecord, oversized: Oversized | undefined): Draft {
  const message =
    `${record.source.file ?? 'The input'} is ${contentIn(record)}. ${FORMATS_READ} ` +
    'Campaigns, calls, profiles and policies are read too: see docs/campaigns.md, docs/call-files.md and docs/policy.md.';
  const { source } = record;
  const subject =
    (source.release ?? source.evaluation) ? evaluationSubject({}, source) : ownerOf({ ...record, value: {} });
  return rejectionOf(record, subject, { message, oversized });
}

function tooLarge({ length }: Oversized, recordBytes: number): string {
  const limit = length > recordBytes ? `the limit of ${recordBytes} bytes a record` : "its sender's limit for a record";
  return `is ${length} bytes long, over ${limit}`;
}

function kindOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'an array' : `a ${typeof value}`;
}
