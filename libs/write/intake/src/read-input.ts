import { campaignFileKind } from '#lib/domain/campaigns';
import { ProbativeError, type Source } from '#lib/domain/events';
import {
  assertUnpacksWithin,
  fileDigests,
  isGzip,
  readPossibleTable,
  readResultFile,
  recordsOf,
  resultRecords,
  unknownRecord,
  unreadableFile,
  type RawRecord,
  type ReadOptions,
  type ResultFile,
  type ResultInput,
  type TrialOptions,
} from '#lib/write/formats';
import { PEEK_LIMITS } from './files/first-records.js';
import { isRecognised } from './recognise.js';

/** A table is taken for one if this many of its rows are no other evidence. */
const SAMPLED_RECORDS = 50;

type Records = AsyncIterable<RawRecord> | Iterable<RawRecord>;
type Hints = TrialOptions & Pick<Source, 'campaign'>;

export interface ReadInput {
  records: Records;
  digests: Awaited<ReturnType<typeof fileDigests>>;
  /** It gives trials, and only its digest names their evaluation. */
  lacksId: boolean;
  isResults: boolean;
}

async function* resumed(read: RawRecord[], rest: AsyncIterator<RawRecord>): AsyncGenerator<RawRecord> {
  yield* read;
  yield* { [Symbol.asyncIterator]: () => rest };
}

const looksLikeJson = ({ data }: RawRecord): boolean => /^\s*[[{]/.test(data.toString('latin1', 0, 16));

/** What an input holds, if its start shows no tool's results. */
async function otherContent(input: ResultInput, hints: Hints, options: ReadOptions): Promise<Records | ResultFile> {
  const records = await recordsOf(input, options);
  if (Array.isArray(records) || campaignFileKind(input.name) !== null) return records;
  const source = { file: input.name, campaign: hints.campaign };
  const isKnown = (record: RawRecord): boolean => isRecognised(record, source, PEEK_LIMITS.jsonDepth);
  const rest = records[Symbol.asyncIterator]();
  const sample: RawRecord[] = [];
  while (sample.length < SAMPLED_RECORDS) {
    const next = await rest.next();
    if (next.done) break;
    sample.push(next.value);
    if (isKnown(next.value)) return resumed(sample, rest);
  }
  try {
    const table = await readPossibleTable(input, hints);
    if (table) return table;
    // One JSON document gets one rejection anyway, which can say where it is broken.
    if (sample.length === 1 && sample.every(looksLikeJson)) return sample;
    if (sample.length === 0 && !(hints.release ?? hints.evaluation)) return [];
    // Reading would stop before any evidence that comes later.
    for (let unknown = sample.length; unknown <= (options.maxRejections ?? Infinity); unknown++) {
      const next = await rest.next();
      if (next.done) break;
      if (isKnown(next.value)) return await recordsOf(input, options);
    }
    return [await unknownRecord(input.read(), options.recordBytes)];
  } finally {
    await rest.return?.();
  }
}

/** Whatever an input holds: a file of results, records of other evidence, or one record that is none. */
export async function contentOfInput(
  input: ResultInput,
  hints: Hints,
  options: ReadOptions,
): Promise<Records | ResultFile> {
  const results = input.tables ? null : await readResultFile(input, hints);
  if (results) return results;
  try {
    // Damaged gzip shows only at its end.
    if (!input.uploaded && input.ranges && isGzip(input.ranges.read(0, 2)))
      await assertUnpacksWithin(input.read(), Infinity);
    return await otherContent(input, hints, options);
  } catch (error) {
    if (!(error instanceof ProbativeError) || input.tables || !(hints.release ?? hints.evaluation)) throw error;
    return unreadableFile(input, hints, error);
  }
}

export const isResultFile = (content: Records | ResultFile): content is ResultFile => 'closing' in content;

/** The records of a file or a request body, in any format. */
export async function readInput(input: ResultInput, hints: Hints, options: ReadOptions): Promise<ReadInput> {
  const content = await contentOfInput(input, hints, options);
  if (!isResultFile(content))
    return { records: content, digests: await fileDigests(input.read()), lacksId: false, isResults: false };
  return {
    records: resultRecords(content, options.recordBytes),
    digests: { fileSha256: content.sha256 },
    lacksId: !content.hasOwnId && hints.evaluation === undefined,
    isResults: true,
  };
}
