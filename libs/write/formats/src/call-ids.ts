import { parse } from 'csv-parse/sync';
import { isObject } from '#lib/domain/events';
import { CALL_ID_NAMES, keysFor, squash } from '#lib/domain/policy';
import { DELIMITERS, dialect, HEADER_WITHIN_LINES } from './csv/table.js';
import { startsAsJson } from './json/shapes.js';

/** A bare `id` may only number the rows, so it comes last. Twilio's call log has `Sid`, and Amazon Connect's `Contact ID`. */
const ID_NAMES = [...CALL_ID_NAMES, 'call_ids', 'contact_id', 'call_uuid', 'sid', 'id'];
const idKeys = keysFor(ID_NAMES);

const NO_COLUMN = 'call_id, conversation_id, session_id, call_sid, contact_id, sid or id';

interface Entry {
  place: string;
  id: unknown;
}

function jsonEntries(text: string): Entry[] {
  const isList = text.trimStart().startsWith('[');
  const items = isList
    ? (JSON.parse(text) as unknown[])
    : text.split('\n').flatMap((line): unknown[] => (line.trim() ? [JSON.parse(line)] : []));
  return items.map((item, i) => ({ place: `item ${i + 1}`, id: isObject(item) ? item[idKeys(item)[0] ?? ''] : item }));
}

interface Row {
  line: number;
  cells: string[];
}

function rowsOf(text: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  parse(text, {
    ...dialect(delimiter),
    relax_quotes: true,
    on_record(cells: string[], { lines }) {
      if (cells.some(Boolean)) rows.push({ line: lines, cells });
      return null;
    },
  });
  return rows;
}

function idColumnOf(cells: string[]): number {
  const names = cells.map(squash);
  return ID_NAMES.map((name) => names.indexOf(squash(name))).find((column) => column !== -1) ?? -1;
}

const HEAD_THE_IDS = 'Put the heading call_id above the ids, with nothing else';

const hasDigit = ({ id }: { id: string }): boolean => /\d/.test(id);

/** A spreadsheet's last row may sum the others. */
const withoutTotal = (rows: Row[]): Row[] =>
  /^(grand )?totals?\b/i.test(rows.at(-1)?.cells.find(Boolean) ?? '') ? rows.slice(0, -1) : rows;

function headedEntries(lines: string[], start: number, delimiter: string): Entry[] {
  const [first, ...rows] = rowsOf(lines.slice(start).join('\n'), delimiter);
  const header = first?.cells ?? [];
  const column = idColumnOf(header);
  const above = lines.slice(0, start).findIndex((line) => /^\s*(?!sep=)\S*\d\S*\s*$/.test(line));
  if (above !== -1 && header.length === 1)
    throw new Error(`line ${above + 1} could be an id or a title. ${HEAD_THE_IDS}`);
  return withoutTotal(rows)
    .filter(({ cells }) => cells[column] !== header[column])
    .map(({ line, cells }) => {
      const place = `line ${start + line}`;
      if (cells.slice(header.length).some(Boolean)) throw new Error(`${place} has more cells than its heading`);
      return { place, id: cells[column] };
    });
}

const shapeOf = (cell: string): string => cell.replace(/[\p{L}\d]+/gu, 'x');

/** With no heading, anything that does not look like the ids around it is refused, and never listed as missing. */
function bareEntries(lines: string[]): Entry[] {
  const text = lines.map((line) => (/^\s*(#\s|sep=)/.test(line) ? '' : line)).join('\n');
  const rows = withoutTotal(rowsOf(text, DELIMITERS.find((each) => text.includes(each)) ?? ','));
  const wide = rows.find(({ cells }) => {
    const filled = cells.filter(Boolean);
    return rows.length > 1 ? filled.length > 1 : new Set(filled.map(shapeOf)).size > 1;
  });
  if (wide) throw new Error(`line ${wide.line} has several columns, and none is headed ${NO_COLUMN}`);
  const entries = rows.flatMap(({ line, cells }) => cells.filter(Boolean).map((id) => ({ place: `line ${line}`, id })));
  const [first, ...rest] = entries;
  const spaced = entries.filter(({ id }) => /\s/.test(id));
  const isWordAboveIds = first && !hasDigit(first) && rest.length > 0 && rest.every(hasDigit);
  const odd = spaced.length < entries.length ? (spaced[0] ?? (isWordAboveIds && first)) : undefined;
  if (odd) throw new Error(`${odd.place} could be an id or a title. ${HEAD_THE_IDS}`);
  return entries;
}

function tableEntries(text: string): Entry[] {
  const lines = text.split('\n').map((line) => (line.startsWith('```') ? '' : line));
  for (const [index, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    // The delimiter that gives the most cells, or a header of one column would be read with any.
    const [header] = DELIMITERS.map((delimiter) => ({ delimiter, cells: line.split(delimiter) }))
      .filter(({ cells }) => idColumnOf(cells) !== -1)
      .sort((a, b) => b.cells.length - a.cells.length);
    if (header) return headedEntries(lines, index, header.delimiter);
  }
  return bareEntries(lines);
}

/** A list of calls: one id a line, a table such as a carrier's log, or JSON. */
export function callIdsIn(text: string): string[] {
  const ids = (startsAsJson(text) ? jsonEntries(text) : tableEntries(text)).map(({ place, id }) => {
    const written = typeof id === 'string' || Number.isSafeInteger(id) ? String(id).trim() : '';
    if (written === '') throw new Error(`${place} has no call id`);
    if (/^\d([.,]\d+)?E\+\d+$/i.test(written))
      throw new Error(`a spreadsheet has rounded the id on ${place} to ${written}. Save that column as text`);
    return written;
  });
  if (ids.length === 0) throw new Error('it lists no call');
  return ids;
}
