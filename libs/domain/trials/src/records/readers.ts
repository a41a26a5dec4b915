import { z } from 'zod';
import {
  canonicalJson,
  isName,
  parseTime,
  placeOf,
  rejectionOf,
  schemaRejection,
  sha256Hex,
  type DocumentReader,
  type Draft,
  type JsonObject,
  type Source,
  type SourceDocument,
  type Subject,
} from '#lib/domain/events';
import { EVALUATION, evaluationStream, TRIAL, TRIAL_BLOCK } from '../streams.js';
import { toColumns } from './columns.js';
import { blockRecordSchema, evaluationRecordSchema, listedTrials, trialRecordSchema } from './records.js';
import { trialOf } from './trial.js';

const ID_DIGITS = 12;

/** The id of an evaluation that nothing else names. */
export const idOfDigest = (sha256: string): string => sha256.slice(0, ID_DIGITS);

const nameIn = (value: unknown): string | undefined => (isName(value) ? value : undefined);

/**
 * The release and the part go in the details, which no two copies of a trial are compared by. So a file may be imported
 * again under a release, and gives no conflict.
 */
export function evaluationSubject(value: JsonObject, source: Source): Subject & { stream: string } {
  const id = source.evaluation ?? nameIn(value.evaluation) ?? idOfDigest(source.fileSha256 ?? sha256Hex(''));
  const [release, part] = [source.release ?? nameIn(value.release), nameIn(value.part)];
  return { stream: evaluationStream(id), about: { ...(release && { release }), ...(part && { part }) } };
}

type Stored = Pick<Draft, 'identity'> & { text: string; occurredAt?: string };

function readerOf<Parsed>(
  kind: string,
  schema: z.ZodType<Parsed>,
  store: (record: Parsed, source: Source) => Stored,
): DocumentReader {
  const subjectOf = ({ value, source }: SourceDocument): Subject & { stream: string } =>
    evaluationSubject(value, source);
  return {
    recognises: (value) => value.kind === kind,
    subjectOf,
    read(document) {
      const subject = subjectOf(document);
      const parsed = schema.safeParse(document.value);
      if (!parsed.success) return [schemaRejection(document, subject, parsed.error)];
      if (typeof document.value.fault === 'string')
        return [rejectionOf(document, subject, { message: document.value.fault })];
      const { identity, text, occurredAt = null } = store(parsed.data, document.source);
      const details = Object.assign(placeOf(document), { about: subject.about });
      return [{ type: kind, stream: subject.stream, identity, occurredAt, details, data: Buffer.from(text) }];
    },
  };
}

const trialReader = readerOf(TRIAL, z.compile(trialRecordSchema), (record, source) => {
  const trial = trialOf(record, source);
  const identity = JSON.stringify([trial.suite, trial.subject, trial.task, trial.repeat]);
  return { identity, text: JSON.stringify(trial), occurredAt: trial.at };
});

/** The ledger sees only the block, so it is the fold that finds the duplicates and conflicts among its trials. */
const listReader = readerOf(TRIAL_BLOCK, z.compile(blockRecordSchema), ({ trials }, source) => {
  const text = JSON.stringify(toColumns(trials.map((given) => trialOf(given, source))));
  return { identity: sha256Hex(text), text };
});

const blockReader: DocumentReader = {
  ...listReader,
  read: (document) =>
    listReader.read({ ...document, value: { ...document.value, trials: listedTrials(document.value.trials) } }),
};

const closingReader = readerOf(EVALUATION, evaluationRecordSchema, (given, source) => {
  const declared = given.declared?.map((figure) => ({
    ...figure,
    suite: source.suite ?? figure.suite,
    subject: source.subject ?? figure.subject,
  }));
  const { evaluation, ...record } = { ...given, declared, release: source.release ?? given.release };
  // The same file under another name says nothing new.
  const identity = sha256Hex(canonicalJson({ ...record, sources: record.sources?.map(({ sha256 }) => sha256) }));
  return { identity, text: JSON.stringify(record), occurredAt: parseTime(record.at) ?? undefined };
});

const evaluationReader: DocumentReader = {
  ...closingReader,
  read: (document) =>
    closingReader.read(document).map((draft) => {
      if (draft.type !== EVALUATION) return draft;
      const { importId } = document.source;
      const about = { ...draft.details.about, ...(importId && { importId }) };
      return { ...draft, details: { ...draft.details, about, sameness: draft.identity } };
    }),
};

export const trialReaders: DocumentReader[] = [trialReader, blockReader, evaluationReader];
