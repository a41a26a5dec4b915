import { pipeline, Readable } from 'node:stream';
import { CsvError, parse as parser, type Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { whole } from '#lib/domain/events';
import { textPieces } from '../../bytes/text-pieces.js';
import type { Input } from '../../format.js';
import { Fault } from '../fault.js';
import type { Row, Rows } from './cells.js';
import { isFound, plain, rolesOf, usedColumns } from './roles.js';

/** A title or a `sep=` line may come before the header. */
const HEADER_WITHIN_LINES = 20;
const COMPARED_ROWS = 10;
const SAMPLE_LENGTH = 32 * 1024;
const DELIMITERS = [',', ';', '\t', '|'];
const MAX_ROW_MIB = 16;
/** Far more than a spreadsheet has. Empty cells do not count towards a row's length. */
const MAX_CELLS = 100_000;
const BATCH_ROWS = 500;

export interface CsvHeader {
  delimiter: string;
  line: number;
  columns: string[];
}

const dialect = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: '\n',
  relax_column_count: true,
  // Tab-separated files are seldom quoted, so a quote may stand anywhere in a cell.
  relax_quotes: true,
  ltrim: delimiter !== '\t',
  max_record_size: MAX_ROW_MIB * 1024 * 1024,
  ignore_last_delimiters: MAX_CELLS + 1,
});

const rowsIn = (text: string, delimiter: string, to: number): string[][] =>
  parse(text, { ...dialect(delimiter), skip_records_with_error: true, to });

const isFilled = (cell: string): boolean => cell.trim() !== '';

function candidatesIn(text: string): CsvHeader[] {
  return text.split('\n', HEADER_WITHIN_LINES).flatMap((written, index) =>
    DELIMITERS.filter((delimiter) => written.includes(delimiter)).flatMap((delimiter) => {
      const columns = (rowsIn(written, delimiter, 1)[0] ?? []).map((name) => name.trim());
      return columns.filter(isFilled).length > 1 ? { delimiter, line: index + 1, columns } : [];
    }),
  );
}

/** The first line that has the task's columns, and most of the others. */
export function namedHeader(text: string, flags?: string[]): CsvHeader | undefined {
  const found = ({ columns }: CsvHeader): number => {
    const roles = rolesOf(columns, flags);
    return isFound(roles.task) ? usedColumns(roles).filter(({ index }) => index !== -1).length : 0;
  };
  const [best] = candidatesIn(text).sort((a, b) => found(b) - found(a));
  return best && found(best) > 0 ? best : undefined;
}

/** Without names to go by: the first line that the rows below it are as wide as, and that is mostly filled. */
export function likelyHeader(text: string): CsvHeader | undefined {
  const lines = text.slice(0, SAMPLE_LENGTH).split('\n');
  const fitting = candidatesIn(text).filter(({ delimiter, line, columns }) => {
    const rows = rowsIn(lines.slice(line).join('\n'), delimiter, COMPARED_ROWS).filter((row) => row.some(isFilled));
    const asWide = rows.filter(({ length }) => length === columns.length);
    return asWide.length >= rows.length / 2 && columns.filter(isFilled).length > columns.length / 2;
  });
  return fitting.filter(({ line }) => line === fitting[0]?.line).sort((a, b) => b.columns.length - a.columns.length)[0];
}

async function* fromLine(pieces: AsyncIterable<string>, line: number): AsyncGenerator<string> {
  let skipped = 1;
  for await (let piece of pieces) {
    for (; skipped < line && piece.includes('\n'); skipped++) piece = piece.slice(piece.indexOf('\n') + 1);
    if (skipped === line) yield piece;
  }
}

function breaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells) for (let at = cell.indexOf('\n'); at !== -1; at = cell.indexOf('\n', at + 1)) count++;
  return count;
}

async function* batchesOf(input: Input, { delimiter, line: headerLine, columns }: CsvHeader): AsyncGenerator<Row[]> {
  const records = parser(dialect(delimiter));
  pipeline(Readable.from(fromLine(textPieces(input), headerLine + 1)), records, () => undefined);
  // Files that were joined repeat their header.
  const names = columns.map(plain);
  const isHeader = (cells: string[]): boolean =>
    names.every((name, at) => plain(cells[at]?.replace('\uFEFF', '') ?? '') === name);
  let [line, batch]: [number, Row[]] = [headerLine + 1, []];
  try {
    for await (const cells of records as AsyncIterable<string[]>) {
      if (cells.length > MAX_CELLS)
        throw new Fault(`line ${line} is over the limit of ${whole(MAX_CELLS)} cells`, line);
      if (cells.length > columns.length && cells.slice(columns.length).some(isFilled)) {
        const cause = `line ${line} has ${cells.length} cells, and the header has ${columns.length}`;
        throw new Fault(cause, line, `Quote any cell that holds "${delimiter}".`);
      }
      if (cells.some(isFilled) && !isHeader(cells)) batch.push({ line, cells });
      line += 1 + breaksIn(cells);
      if (batch.length < BATCH_ROWS) continue;
      yield batch;
      batch = [];
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const other =
      error.code === 'CSV_MAX_RECORD_SIZE' ? `a row is over the limit of ${MAX_ROW_MIB} MiB` : 'the file is cut short';
    throw new Fault(`a quote is never closed, or ${other}`, headerLine + Number(error.lines));
  }
  yield batch;
}

export const csvRows = (input: Input, header: CsvHeader): Rows => ({ ...header, batches: batchesOf(input, header) });
