import { sum, uniq } from 'es-toolkit';
import { ProbativeError, REJECTION, type Draft, type Source } from '#lib/domain/events';
import { sessionStream } from '#lib/domain/policy';
import type { RawRecord } from '#lib/write/formats';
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
  first?.type === REJECTION && first.stream.startsWith(sessionStream('')) ? first.stream : null;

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
 * A record's drafts stay together, so that stopping never leaves half a run or call.
 */
export async function* draftBatches(
  sources: Iterable<SourceRecords>,
  limits: BatchLimits,
  batchDrafts: number,
): AsyncGenerator<Draft[], void> {
  const batch: ReadRecord[] = [];
  const take = async (): Promise<Draft[]> =>
    continueCalls(await withStoredCallsKept(batch.splice(0), limits), limits, limits.storedCalls);
  let [count, bytes, rejections] = [0, 0, 0];
  for (const { source, records } of sources) {
    for await (const record of records) {
      if (rejections > (limits.maxRejections ?? Infinity)) {
        if (count > 0) yield await take();
        throw new TooManyRejections(record, source);
      }
      const drafts = recognise(record, source, limits);
      batch.push({ record, source, drafts });
      count += drafts.length;
      for (const { type } of drafts) if (type === REJECTION) rejections++;
      bytes += record.data.length + sum(drafts.map(({ data }) => data.length));
      if (count < batchDrafts && bytes < BATCH_BYTES) continue;
      yield await take();
      [count, bytes] = [0, 0];
    }
  }
  // Records that give no draft, such as status updates, give an empty batch: the input was not empty.
  if (batch.length > 0) yield await take();
}
