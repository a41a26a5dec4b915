import type { Details, Draft } from './envelope.js';
import { isObject, itemSpans, lineBreaksIn, type JsonObject, type JsonPath } from './json-text.js';
import type { DateOrder } from './time.js';

/** What is known about the file or request that records came in. */
export interface Source extends Pick<Details, 'file' | 'fileSha256' | 'textSha256'> {
  /** The campaign of records that name none. */
  campaign?: string;
  /** The sender's header, for recorded policy events. */
  policyVersion?: string;
  policyDigest?: string;
  /** These four override what a file of trials says. */
  evaluation?: string;
  release?: string;
  suite?: string;
  subject?: string;
  /** The name of the AI, among the speakers of calls that do not say which it is. */
  aiSpeaker?: string;
  /** How to read a date such as 03/05/2026. */
  dateOrder?: DateOrder;
  /** Overrides the actor of calls. */
  actor?: string;
  /** Stores calls as `ID@VERSION`, so that they can supersede those stored as `ID`. */
  callVersion?: string;
  /** Shared by the files of one `probative import` that have no id of their own. */
  importId?: string;
}

/** One record as it was written, with its place. */
export interface SourceRecord {
  source: Source;
  line: number;
  index?: number;
  /** From the top of the record that holds this one. */
  path: JsonPath;
  text: string;
  data: Buffer;
}

export interface SourceDocument extends SourceRecord {
  value: JsonObject;
}

/** Whose record this is, as far as can be told when it is invalid. */
export interface Subject {
  stream: string | null;
  about?: Details['about'];
}

/** One kind of input document. */
export interface DocumentReader {
  recognises(value: JsonObject, source: Source): boolean;
  subjectOf(document: SourceDocument): Subject;
  /** The document's events, and a rejection for each part of it that is invalid. */
  read(document: SourceDocument): Draft[];
}

export function placeOf({ source, line, index }: Pick<SourceRecord, 'source' | 'line' | 'index'>): Details {
  return { file: source.file, fileSha256: source.fileSha256, textSha256: source.textSha256, line, index };
}

/** A draft that stores the record exactly as it was written. */
export function draftOf(
  record: SourceRecord,
  fields: Pick<Draft, 'type' | 'stream' | 'identity'> & Partial<Pick<Draft, 'occurredAt' | 'details'>>,
): Draft {
  const { type, stream, identity, occurredAt = null } = fields;
  const details = Object.assign(placeOf(record), fields.details);
  return { type, stream, identity, occurredAt, details, data: record.data };
}

/** The items of one array member, as documents of their own. An item that is no object has no members. */
export function itemsOf(document: SourceDocument, key: string): SourceDocument[] {
  let [line, counted] = [document.line, 0];
  return itemSpans(document.text, [key]).map(({ offset, length }, position) => {
    line += lineBreaksIn(document.text, counted, offset);
    counted = offset;
    const text = document.text.slice(offset, offset + length);
    const value = (document.value[key] as unknown[])[position];
    const path = [...document.path, key, position];
    return { ...document, line, path, text, data: Buffer.from(text), value: isObject(value) ? value : {} };
  });
}
