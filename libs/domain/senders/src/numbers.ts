import { chunk } from 'es-toolkit';
import { z } from 'zod';
import {
  groupBy,
  nameSchema,
  readPayload,
  schemaRejection,
  sha256Hex,
  streamId,
  streamName,
  type DocumentReader,
  type Draft,
} from '#lib/domain/events';

/** The numbers of records that have arrived. */
export const NUMBERS_RECEIVED = 'probative.sender.received';
/** A sender's word that it has sent every number up to one. It is also the `kind` of that record. */
export const NUMBERS_DECLARED = 'probative.sender.declared';

export const senderStream = (id: string): string => streamName('sender', id);
export const senderOfStream = (stream: string): string | null => streamId('sender', stream);

/** Fifteen digits, which every JSON reader holds exactly. */
export const MAX_SEQUENCE = 999_999_999_999_999;
const NUMBERS_AN_EVENT = 2000;

const NOT_A_NUMBER = `must be a whole number from 1 to ${MAX_SEQUENCE}`;
const numberSchema = z.int(NOT_A_NUMBER).min(1, NOT_A_NUMBER).max(MAX_SEQUENCE, NOT_A_NUMBER);

/** Headers, and the CloudEvents extension, give it as text. */
export const sequenceSchema = z.preprocess(
  (value) => (typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value),
  numberSchema,
);
export const senderSchema = z.string().trim().pipe(nameSchema);

export interface Numbered {
  sender: string;
  sequence: number;
  /** Tells one record from another, and says nothing of its content. Empty if nothing was stored of it as evidence. */
  mark: string;
}

const receivedSchema = z.object({
  ranges: z.array(z.object({ from: numberSchema, marks: z.array(z.string().regex(/^([0-9a-f]{8})?$/)) })),
});
const declarationSchema = z.object({ sender: senderSchema, upTo: sequenceSchema });

function draft(type: string, sender: string, payload: object): Draft {
  const data = Buffer.from(JSON.stringify(payload));
  return { type, stream: senderStream(sender), identity: sha256Hex(data), occurredAt: null, details: {}, data };
}

/** Store them only once their records are durable, or a lost record would leave no gap. */
export function receivedDrafts(numbers: Numbered[]): Draft[] {
  return [...groupBy(numbers, ({ sender }) => sender)].flatMap(([sender, own]) =>
    chunk(own, NUMBERS_AN_EVENT).map((part) => {
      const ranges: z.infer<typeof receivedSchema>['ranges'] = [];
      for (const { sequence, mark } of part) {
        const last = ranges.at(-1);
        if (last && last.from + last.marks.length === sequence) last.marks.push(mark);
        else ranges.push({ from: sequence, marks: [mark] });
      }
      return draft(NUMBERS_RECEIVED, sender, { ranges });
    }),
  );
}

export const declarationDraft = (sender: string, upTo: number): Draft =>
  draft(NUMBERS_DECLARED, sender, { sender, upTo });

export const declarationReader: DocumentReader = {
  recognises: (value) => value.kind === NUMBERS_DECLARED,
  subjectOf: () => ({ stream: null }),
  read(document) {
    const { data, error } = declarationSchema.safeParse(document.value);
    return [data ? declarationDraft(data.sender, data.upTo) : schemaRejection(document, { stream: null }, error)];
  },
};

export function numbersIn(event: Draft): Omit<Numbered, 'sender'>[] {
  const payload = event.type === NUMBERS_RECEIVED ? readPayload(event, receivedSchema) : null;
  return payload?.ranges.flatMap(({ from, marks }) => marks.map((mark, i) => ({ sequence: from + i, mark }))) ?? [];
}

export function declaredIn(event: Draft): number | null {
  return (event.type === NUMBERS_DECLARED ? readPayload(event, declarationSchema)?.upTo : null) ?? null;
}
