import { CsvError, parse, type Options } from 'csv-parse/sync';
import { messageOf, ProbativeError } from '#lib/domain/events';
import { squash, TURN_NAMES } from '#lib/domain/policy';
import type { InputFile } from '../bytes/chunks.js';
import { decodeText } from '../bytes/decode.js';
import { textHead } from '../bytes/normalise.js';
import { startsAsJson } from '../json/shapes.js';
import { columnsOf, type Columns } from './columns.js';

const MAX_BYTES = { file: 256 * 1024 * 1024, upload: 4 * 1024 * 1024 };
/** A title or a `sep=` line may come before the header. */
export const HEADER_WITHIN_LINES = 20;
export const DELIMITERS = [',', ';', '\t', '|'];

export interface Table extends InputFile, Columns {
  delimiter: string;
  header: string[];
  headerLine: number;
}

export interface Row {
  line: number;
  cells: Partial<Record<string, string>>;
  /** It has too many cells or too few, so only its id can be trusted. */
  isRagged: boolean;
}

export const dialect = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: '\n',
  relax_column_count: true,
  trim: true,
});

/** Goes by the header alone. Null for any other file, and for one that cannot be read. */
export async function recogniseTable(file: InputFile): Promise<Table | null> {
  const head = await textHead(file.read()).catch(() => '');
  if (startsAsJson(head)) return null;
  for (const [index, line] of head.split('\n', HEADER_WITHIN_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const [header = []] = parse(line, { ...dialect(delimiter), skip_records_with_error: true });
      const found = columnsOf(header);
      if (found) return { ...file, delimiter, header, headerLine: index + 1, ...found };
    }
  }
  return null;
}

export async function readRows(table: Table): Promise<Row[]> {
  const { path, read, uploaded, kind, delimiter, header, headerLine, columns } = table;
  const fault = (line: number, message: string): ProbativeError =>
    new ProbativeError('BAD_INPUT', `${path}:${line}: ${message}`);
  const speaker = TURN_NAMES.speaker.find((column) => columns.includes(column)) ?? 'speaker';
  const needed = kind === 'turns' ? ['id', speaker, 'text'] : ['id'];
  const missing = needed.find((column) => !columns.includes(column));
  if (missing) throw fault(headerLine, `the header has no ${missing === 'id' ? 'conversation_id' : missing} column`);
  const twice = columns.find((column, index) => column !== null && columns.indexOf(column) < index);
  if (twice) throw fault(headerLine, `the header has two ${twice} columns`);

  const text = await decodeText(read(), uploaded ? MAX_BYTES.upload : MAX_BYTES.file).catch((error: unknown) => {
    throw new ProbativeError(
      error instanceof ProbativeError ? error.code : 'BAD_INPUT',
      `${path}:1: ${messageOf(error)}`,
    );
  });

  const rows: Row[] = [];
  let line = headerLine + 1;
  const idAt = columns.indexOf('id');
  // Some programs leave out a row's last cells if they are empty.
  const leastCells = 1 + Math.max(...needed.map((column) => columns.indexOf(column)), kind === 'turns' ? 0 : 1);
  function take(record: string[], { lines }: { lines: number }): null {
    const isHeader = record.every((cell, index) => !columns[index] || squash(cell) === squash(header[index] ?? ''));
    if (record.some(Boolean) && !isHeader) {
      const isShort = record.length < leastCells;
      const isRagged = isShort || record.slice(columns.length).some(Boolean);
      // If the id may have shifted, or the row may be the rest of a text, nobody can say which call it is of.
      const isOfCall = isShort
        ? record[idAt] && record[idAt] === rows.at(-1)?.cells.id
        : idAt <= Math.max(0, columns.indexOf('text'));
      if (isRagged && !isOfCall)
        throw fault(
          line,
          `has ${record.length} cells, and the header has ${columns.length}. Quote any text that holds "${delimiter}".`,
        );
      rows.push({
        line,
        cells: Object.fromEntries(columns.flatMap((name, index) => (name ? [[name, record[index] ?? '']] : []))),
        isRagged,
      });
    }
    line = headerLine + lines + 1;
    return null;
  }
  try {
    parse(text.split('\n').slice(headerLine).join('\n'), { ...dialect(delimiter), on_record: take });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw fault(
      line,
      'not valid CSV: a quote is misplaced or never closed. Quote the whole cell, and double each quote inside it.',
    );
  }
  return rows;
}
