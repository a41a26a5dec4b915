import { sum, uniq } from 'es-toolkit';
import { isSessionStream, ProbativeError, REJECTION, type Draft, type Source } from '#lib/domain/events';
import type { RawRecord } from '#lib/write/formats';
import { Numbering, type NumberedRecord } from './numbering.js';
import { recognise, type RecordLimits } from './recognise.js';
import { continueCalls, type CallLookup, type ReadRecord } from './resent-calls.js';

/** Of records and their drafts together. */
const BATCH_BYTES = 16 * 1024 * 1024;

export interface BatchLimits extends RecordLimits {
  /** Reading stops once more than this many have been rejected. */
  maxRejections?: number;
  storedCalls?: CallLookup;
}

export interface SourceRecords {
  source: Source;
  records: AsyncIterable<RawRecord> | Iterable<RawRecord>;
  /** The records are ours, made from one file of results, so together they take one number. */
  isOneRecord?: boolean;
}

/** Thrown after the drafts of every record before `next` have been handed over. */
export class TooManyRejections extends ProbativeError {
  constructor(next: RawRecord, { file }: Source) {
    const place = `line ${next.line}${next.index === undefined ? '' : `, index ${next.index}`}${file ? ` of ${file}` : ''}`;
    super(
      'BAD_INPUT',
      `Reading stopped at ${place}. The records before it are stored and counted here; the rest are not.`,
    );
  }
}

const rejectedSessionOf = ({ drafts: [first] }: ReadRecord): string | null =>
  first?.type === REJECTION && isSessionStream(first.stream) ? first.stream : null;

/** A call that is refused today may have been stored by a version that read less of it. It is then read as it was. */
async function withStoredCallsKept(batch: ReadRecord[], limits: BatchLimits): Promise<ReadRecord[]> {
  const streams = uniq(batch.flatMap((read) => rejectedSessionOf(read) ?? []));
  if (streams.length === 0 || !limits.storedCalls) return batch;
  const calls = await limits.storedCalls(streams);
  return batch.map((read) => {
    const stored = calls.get(rejectedSessionOf(read) ?? '');
    return stored ? { ...read, drafts: recognise(read.record, read.source, { ...limits, stored }) } : read;
  });
}

/**
 * Batches are measured in drafts, since one finished call can become thousands of them.
 * A record's drafts stay together, so that stopping never leaves half a run or call. Their numbers follow in a batch of their own.
 */
export async function* draftBatches(
  sources: Iterable<SourceRecords>,
  limits: BatchLimits,
  batchDrafts: number,
  numbering = new Numbering(),
): AsyncGenerator<Draft[], void> {
  const batch: ReadRecord[] = [];
  const misnumbered: Draft[] = [];
  async function* take(numbers: Draft[]): AsyncGenerator<Draft[]> {
    // Records that give no draft, such as status updates, give an empty batch: the input was not empty.
    if (batch.length > 0) {
      const read = await withStoredCallsKept(batch.splice(0), limits);
      yield [...(await continueCalls(read, limits, limits.storedCalls)), ...misnumbered.splice(0)];
    }
    if (numbers.length > 0) yield numbers;
  }
  let [count, bytes, rejections] = [0, 0, 0];
  for (const { source, records, isOneRecord } of sources) {
    let opening: Draft[] | undefined;
    for await (const raw of records) {
      if (rejections > (limits.maxRejections ?? Infinity)) {
        yield* take(numbering.take());
        throw new TooManyRejections(raw, source);
      }
      const { record, number, fault }: NumberedRecord = isOneRecord
        ? { record: raw }
        : numbering.read(raw, source, limits.jsonDepth);
      const drafts = recognise(record, source, limits);
      opening ??= drafts;
      if (!isOneRecord) numbering.count(drafts, number);
      if (fault) misnumbered.push(fault);
      batch.push({ record, source, drafts });
      count += drafts.length;
      for (const { type } of fault ? [fault, ...drafts] : drafts) if (type === REJECTION) rejections++;
      bytes += record.data.length + sum(drafts.map(({ data }) => data.length));
      if (count < batchDrafts && bytes < BATCH_BYTES) continue;
      yield* take(numbering.take());
      [count, bytes] = [0, 0];
    }
    if (isOneRecord) numbering.count(opening ?? []);
  }
  yield* take(numbering.finish());
}
