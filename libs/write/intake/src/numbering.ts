import { z } from 'zod';
import { describeIssues, ProbativeError, rejectionOf, type Draft, type Source } from '#lib/domain/events';
import { mayHoldSpeech } from '#lib/domain/kinds';
import {
  declarationDraft,
  markOf,
  MAX_SEQUENCE,
  numberMembersOf,
  NUMBERS_DECLARED,
  numberSchemaOfRecord,
  receivedDrafts,
  senderSchema,
  sequenceSchema,
  type Identified,
  type Numbered,
} from '#lib/domain/senders';
import type { RawRecord } from '#lib/write/formats';

export const numberHeadersSchema = z
  .object({
    sender: senderSchema.describe('Who numbers these records.'),
    sequence: sequenceSchema.describe("The first record's number."),
    'sent-up-to': sequenceSchema.describe('The sender has sent every number up to this one.'),
  })
  .partial();

type Headers = Partial<Record<string, unknown>>;

function checkedHeaders(headers: Headers): z.infer<typeof numberHeadersSchema> {
  const given = Object.keys(numberHeadersSchema.shape).map((name) => [
    name,
    (headers[name] ?? headers[`ce-${name}`] ?? headers[`ce_${name}`])?.toString(),
  ]);
  const { data, error } = numberHeadersSchema.safeParse(Object.fromEntries(given));
  if (error) {
    const { path, message } = describeIssues(error);
    throw new ProbativeError('BAD_INPUT', `The ${path.join('.')} header is not usable: ${message}.`);
  }
  // CloudEvents producers may set `sequence` for reasons of their own.
  const isOurs = headers.sequence ?? data['sent-up-to'];
  if (data.sender !== undefined || isOurs === undefined) return data;
  throw new ProbativeError('BAD_INPUT', 'A number needs a sender header as well, which says whose it is.');
}

type RecordNumber = Omit<Numbered, 'mark'>;

export interface NumberedRecord {
  /** Without the members that number it, so that they are no part of its sameness. */
  record: RawRecord;
  /** Its own. Null if that is unusable, and `fault` is then the rejection of it. */
  number?: RecordNumber | null;
  fault?: Draft;
}

/** The numbers of one request's records. A record's own members come before the headers. */
export class Numbering {
  readonly sender: string | undefined;
  private next: number | undefined;
  private declared: number | undefined;
  private readonly numbers: Numbered[] = [];

  constructor(headers: Headers = {}) {
    ({ sender: this.sender, sequence: this.next, 'sent-up-to': this.declared } = checkedHeaders(headers));
  }

  get declares(): boolean {
    return this.declared !== undefined;
  }

  read(record: RawRecord, source: Source, jsonDepth: number): NumberedRecord {
    const own = record.framing === 'json' && !record.oversized ? numberMembersOf(record.data, jsonDepth) : null;
    const sender = own?.members.sender ?? this.sender;
    if (!own || sender === undefined) return { record };
    const members = { ...own.members, sender };
    const { data: number, error } = numberSchemaOfRecord.safeParse(members);
    if (number) return { record: { ...record, data: own.rest }, number };
    const text = JSON.stringify(members);
    const { path, message } = describeIssues(error);
    const refusal = { path, message: `${message}. The record itself is read, with no number` };
    const fault = rejectionOf(
      { ...record, source, path: [], text, data: Buffer.from(text) },
      { stream: null },
      refusal,
    );
    return { record, number: null, fault };
  }

  /** Counts one record that became these drafts. A declaration takes no number from the headers. */
  count(drafts: Identified[], own?: RecordNumber | null): void {
    const { sender, next: sequence } = this;
    const isCounted = sender !== undefined && sequence !== undefined && drafts[0]?.type !== NUMBERS_DECLARED;
    if (isCounted) this.next = sequence < MAX_SEQUENCE ? sequence + 1 : undefined;
    const number = own === undefined && isCounted ? { sender, sequence } : own;
    if (number) this.numbers.push({ ...number, mark: markOf(drafts, mayHoldSpeech) });
  }

  /** The drafts for the numbers so far. They must be written after their records. */
  take(): Draft[] {
    return receivedDrafts(this.numbers.splice(0));
  }

  /** The same, and what the headers declare. */
  finish(): Draft[] {
    const { sender, declared } = this;
    this.declared = undefined;
    return [
      ...this.take(),
      ...(sender !== undefined && declared !== undefined ? [declarationDraft(sender, declared)] : []),
    ];
  }
}
