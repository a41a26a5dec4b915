import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { messageOf } from '#lib/domain/events';
import type { RawRecord, TrialOptions } from '#lib/write/formats';
import type { CsvPlaces } from '../csv-places.js';
import type { CallOptions } from '../hints.js';
import type { ImportBatch } from '../import-batch.js';
import { readInput } from '../read-input.js';
import type { FoundFile, SkippedFile } from './found-file.js';
import { openInput } from './open-file.js';

const BATCH_BYTES = 4 * 1024 * 1024;
/** What a record or a file's heading adds to a request, roughly. Counting it also bounds a batch of tiny records. */
const OVERHEAD_BYTES = 256;
const LARGE_RECORD_BYTES = 8 * 1024;

type Heading = Omit<ImportBatch['files'][number], 'records'>;

export interface BatchOptions {
  recordBytes: number;
  /** Told of each file that could not be read to its end. The other files are still sent. */
  onUnreadable: (file: SkippedFile) => void;
  csvPlaces?: CsvPlaces;
  trials?: TrialOptions;
  calls?: CallOptions;
}

/** The files' records in requests of about 4 MiB: many small files in one, a large file over several. */
export async function* importBatches(files: FoundFile[], options: BatchOptions): AsyncGenerator<ImportBatch, void> {
  let batch: ImportBatch = { files: [] };
  let bytes = 0;
  const importId = randomUUID();
  for (const file of files) {
    let part: ImportBatch['files'][number] | undefined;
    for await (const [heading, record] of readFile(file, options, importId)) {
      const data = record.data.toString('base64');
      if (bytes > 0 && bytes + data.length > BATCH_BYTES) {
        yield { ...batch, more: true };
        [batch, bytes, part] = [{ files: [] }, 0, undefined];
      }
      if (!part) {
        batch.files.push((part = { ...heading, records: [] }));
        bytes += OVERHEAD_BYTES;
      }
      part.records.push({ ...record, data });
      bytes += data.length + OVERHEAD_BYTES;
      // Trials come from memory, and without a pause the request before would not leave until this one is full.
      if (data.length > LARGE_RECORD_BYTES) await setImmediate();
    }
  }
  if (bytes > 0) yield batch;
}

async function* readFile(
  found: FoundFile,
  options: BatchOptions,
  importId: string,
): AsyncGenerator<[Heading, RawRecord]> {
  const { path, file, campaign } = found;
  const { columns, ...names } = options.trials ?? {};
  try {
    const input = await openInput(found);
    try {
      const { records, digests, lacksId } = await readInput(
        input,
        { ...options.trials, campaign },
        {
          recordBytes: options.recordBytes,
          calls: options.calls,
          onRejectedRow: ({ line, index }, row) => options.csvPlaces?.add({ file, line, index }, row),
        },
      );
      const heading = { file, campaign, ...names, ...options.calls, ...(lacksId && { importId }), ...digests };
      for await (const record of records) yield [heading, record];
    } finally {
      await input.close();
    }
  } catch (error) {
    options.onUnreadable({ path, reason: messageOf(error) });
  }
}
