import type { Source } from '#lib/domain/events';
import type { InputFile } from './bytes/chunks.js';
import type { CsvPlace } from './csv/calls.js';
import type { CallTables } from './csv/pairs.js';
import type { RawRecord } from './raw-record.js';

export interface Input extends Omit<InputFile, 'path'> {
  /** A pipe has none, and a request need not give one. */
  name?: string;
  /** Set when this is a table of turns that was found among other files. */
  tables?: CallTables;
}

export interface ReadOptions {
  recordBytes: number;
  /** Reading stops once more than this many records have been rejected. */
  maxRejections?: number;
  calls?: Pick<Source, 'aiSpeaker' | 'dateOrder'>;
  /** Told of each call of a sheet that will be rejected, and of the row at fault. */
  onRejectedRow?: (record: RawRecord, row: CsvPlace) => void;
}

/** Gives the input's records, or null if it is in another format. */
export type Format = (input: Input, options: ReadOptions) => Promise<RawRecord[] | null>;
