import type { z } from 'zod';
import { contentDigest } from './content-digest.js';
import { placeOf, type SourceRecord, type Subject } from './document.js';
import type { Draft, Oversized } from './envelope.js';
import { describeIssues } from './faults.js';
import { formatPath, lineBreaksIn, offsetOf, type JsonPath } from './json-text.js';

export const REJECTION = 'probative.rejection';
/** Where a rejection goes when it names no stream. */
export const REJECTIONS_STREAM = 'rejections';
export const OVERSIZED_KEPT_BYTES = 64 * 1024;

const MAX_FAULT_LENGTH = 2000;

export interface Refusal {
  message: string;
  path?: JsonPath;
  /** Into the record's text. Found from the path when absent. */
  offset?: number;
  oversized?: Oversized;
}

const bounded = (text: string): string => text.slice(0, MAX_FAULT_LENGTH).toWellFormed();

/** Keeps an invalid record as an event. The same record rejected again is a duplicate of this one. */
export function rejectionOf(record: SourceRecord, subject: Subject, refusal: Refusal): Draft {
  const { message, path = [], oversized } = refusal;
  const offset = refusal.offset ?? (path.length > 0 ? offsetOf(record.text, path) : 0);
  const digest = oversized?.sha256 ?? contentDigest(record.data);
  return {
    type: REJECTION,
    stream: subject.stream ?? REJECTIONS_STREAM,
    // Two runs can hold the same broken item, and each must be marked.
    identity: subject.about ? `${digest}/${contentDigest(Buffer.from(JSON.stringify(subject.about)))}` : digest,
    occurredAt: null,
    details: {
      ...placeOf(record),
      line: record.line + lineBreaksIn(record.text, 0, offset),
      sameness: digest,
      fault: { path: bounded(formatPath([...record.path, ...path])), message: bounded(message) },
      oversized,
      about: subject.about,
    },
    data: oversized ? record.data.subarray(0, OVERSIZED_KEPT_BYTES) : record.data,
  };
}

export function schemaRejection(record: SourceRecord, subject: Subject, error: z.ZodError): Draft {
  return rejectionOf(record, subject, describeIssues(error));
}
