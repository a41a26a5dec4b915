import { parse } from 'csv-parse/sync';
import { isObject } from '#lib/domain/events';
import { CALL_NAMES, keysFor, squash } from '#lib/domain/policy';
import { DELIMITERS, dialect, HEADER_WITHIN_LINES } from './csv/table.js';
import { startsAsJson } from './json/shapes.js';

/** A bare `id` may only number the rows, so it comes last. Twilio's call log has `Sid`, and Amazon Connect's `Contact ID`. */
const ID_NAMES = [...CALL_NAMES.id.filter((name) => name !== 'id'), 'call_ids', 'contact_id', 'call_uuid', 'sid', 'id'];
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

function rowsOf(text: string, delimiter: string): { line: number; cells: string[] }[] {
  const rows: { line: number; cells: string[] }[] = [];
  parse(text, {
    ...dialect(delimiter),
    relax_quotes: true,
    on_record: (cells: string[], { lines }) => void (cells.some(Boolean) && rows.push({ line: lines, cells })),
  });
  return rows;
}

function idColumnOf(cells: string[]): number {
  const names = cells.map(squash);
  return ID_NAMES.map((name) => names.indexOf(squash(name))).find((column) => column !== -1) ?? -1;
}

function tableEntries(text: string): Entry[] {
  const lines = text.split('\n');
  for (const [index, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    // The delimiter that gives the most cells, or a header of one column would be read with any.
    const [header] = DELIMITERS.map((delimiter) => ({ delimiter, cells: line.split(delimiter) }))
      .filter(({ cells }) => idColumnOf(cells) !== -1)
      .sort((a, b) => b.cells.length - a.cells.length);
    if (!header) continue;
    const [first, ...rows] = rowsOf(lines.slice(index).join('\n'), header.delimiter);
    const column = idColumnOf(first?.cells ?? []);
    return rows
      .filter(({ cells }) => cells[column] !== first?.cells[column])
      .map(({ line: number, cells }) => ({ place: `line ${index + number}`, id: cells[column] }));
  }
  const delimiter = DELIMITERS.find((each) => text.includes(each)) ?? ',';
  const rows = rowsOf(lines.map((line) => (/^\s*(#|sep=)/.test(line) ? '' : line)).join('\n'), delimiter);
  const wide = rows.length > 1 ? rows.find(({ cells }) => cells.filter(Boolean).length > 1) : undefined;
  if (wide) throw new Error(`line ${wide.line} has several columns, and none is headed ${NO_COLUMN}`);
  const entries = rows.flatMap(({ line, cells }) => cells.filter(Boolean).map((id) => ({ place: `line ${line}`, id })));
  const spaced = entries.filter(({ id }) => /\s/.test(id));
  if (spaced[0] && spaced.length < entries.length)
    throw new Error(`${spaced[0].place} could be an id or a title. Put the heading call_id above the ids`);
  return entries;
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
