import { mapValues, pickBy, uniq } from 'es-toolkit';
import { groupBy, ProbativeError, type JsonObject, type JsonPath } from '#lib/domain/events';
import {
  CALL_NAMES,
  clockIn,
  dateOrderIn,
  flagSchema,
  LABEL_FLAGS,
  secondsIn,
  serialDayIn,
  squash,
  TURN_NAMES,
  type RowFault,
} from '#lib/domain/policy';
import { STEADY_COLUMNS, TIME_COLUMNS } from './columns.js';
import type { CallTables } from './pairs.js';
import { readRows, type Row, type Table } from './table.js';

export interface CsvPlace {
  file: string;
  line: number;
}

export interface CsvCall {
  /** A finished call, with its labels. It is not validated yet. */
  value: JsonObject;
  /** Of its first row in the table of turns, if it has one. */
  line: number | undefined;
  /** The row that a part of `value` came from. */
  placeOf: (path: JsonPath) => CsvPlace;
}

const indexOf = ({ cells: { turn_index: index = '' } }: Row): number =>
  /^\d+([.,]0{1,2})?$/.test(index) ? parseInt(index) : NaN;

const filled = (rows: Row[], column: string): string[] => uniq(rows.flatMap(({ cells }) => cells[column] || []));

/** A call's rows in order, each with what is wrong with it. */
function ordered(rows: Row[]): { row: Row; fault?: RowFault }[] {
  const isNumbered = rows.some(({ cells }) => cells.turn_index);
  const sorted =
    isNumbered && !rows.map(indexOf).includes(NaN) ? rows.toSorted((a, b) => indexOf(a) - indexOf(b)) : rows;
  const seen = new Set<number>();
  return sorted.map((row) => {
    const index = indexOf(row);
    const isRepeated = seen.size === seen.add(index).size;
    if (row.isRagged) return { row, fault: 'cells' };
    if (isNumbered && Number.isNaN(index)) return { row, fault: 'index' };
    return isNumbered && isRepeated ? { row, fault: 'repeatedIndex' } : { row };
  });
}

/** One time for all of a call's rows is its start. As each turn's own, it would make every time to disclosure 0. */
function isStart(column: string, values: string[], hasDate: boolean): boolean {
  if (!TURN_NAMES.time.includes(column)) return true;
  const [value, other] = values;
  const isOffset = (secondsIn(value) !== null && serialDayIn(value) === null) || (clockIn(value) !== null && !hasDate);
  return CALL_NAMES.start.includes(column) && other === undefined && !isOffset;
}

/** Splits what the rows of a call say into what is the call's, and the columns that are each turn's. */
function sharedBy(rows: Row[], { columns }: Table): { shared: Row['cells']; own: string[]; isSteady: boolean } {
  const [shared, own]: [Row['cells'], string[]] = [{}, []];
  const hasDate = columns.some((column) => column?.endsWith('date'));
  let isSteady = true;
  for (const column of columns) {
    if (column === null || ['id', 'turn_index', 'text'].includes(column)) continue;
    const values = filled(rows, column);
    const flags = values.map((value) => flagSchema.safeParse(value).data);
    if (LABEL_FLAGS.includes(column)) {
      // A label on one turn is the call's. One that cannot be read goes first, so that it is reported.
      shared[column] = values[flags.indexOf(undefined)] ?? values[flags.indexOf(true)] ?? values[0] ?? '';
    } else if (STEADY_COLUMNS.includes(column)) {
      shared[column] = values[0] ?? '';
      isSteady &&= uniq(values.map((value, i) => flags[i] ?? squash(value))).length <= 1;
    } else if (
      CALL_NAMES.actor.includes(column)
        ? values.length <= 1
        : TIME_COLUMNS.includes(column) && isStart(column, values, hasDate)
    )
      shared[column] = values[0] ?? '';
    else own.push(column);
  }
  return { shared, own, isSteady };
}

function callOf(tables: CallTables, id: string, headings: Row[], rows: Row[], dateOrder?: string): CsvCall {
  const [heading, again] = headings;
  const turns = ordered(rows);
  const { shared, own, isSteady } = sharedBy(
    turns.map(({ row }) => row),
    tables.turns,
  );
  const cells = { ...shared, ...heading?.cells, ...pickBy(shared, (_, name) => !heading?.cells[name]), id };
  const value: JsonObject = mapValues(cells, (cell) => cell || null);
  value.escalation_path_available =
    flagSchema.safeParse(value.escalation_path_available).data ?? value.escalation_path_available;
  value.date_order = dateOrder;

  const faults: [RowFault, unknown][] = [
    ['repeatedId', again],
    ['cells', heading?.isRagged],
    ['unlisted', tables.conversations && !heading && id],
    ['unsteady', !isSteady],
  ];
  value.row_fault = faults.find(([, isSo]) => isSo)?.[0];
  let above: Row['cells'] = {};
  value.turns = turns.map(({ row, fault }) => {
    // An actor stands for the rows below it too, as merged cells are saved.
    const cellOf = (column: string): string | undefined =>
      row.cells[column] || (CALL_NAMES.actor.includes(column) ? above[column] : '');
    above = Object.fromEntries(own.map((column) => [column, cellOf(column)]));
    return { ...mapValues(above, (cell) => cell || null), text: row.cells.text, row_fault: fault };
  });

  function placeOf([member = '', turn]: JsonPath): CsvPlace {
    const isOfHeading = typeof turn !== 'number' && !(member in shared && !heading?.cells[member]);
    if (tables.conversations && heading && isOfHeading)
      return { file: tables.conversations.path, line: (again ?? heading).line };
    const row =
      typeof turn === 'number' ? turns[turn]?.row : rows.find((each) => each.cells[member] === shared[member]);
    return { file: tables.turns.path, line: (row ?? rows[0])?.line ?? 1 };
  }
  return { value, line: turns[0]?.row.line, placeOf };
}

/** These would give a wrong result for every call, and not for one. */
function assertUsable({ path, headerLine, hasBareId }: Table, rows: Row[], calls: number): void {
  const refuse = (message: string): never => {
    throw new ProbativeError('BAD_INPUT', `${path}:${headerLine}: ${message}`);
  };
  if (rows.length > 0 && rows.every(({ cells, isRagged }) => !cells.text && !isRagged))
    refuse('the text column is empty in every row, so there is no speech to judge. Export the sheet with its text.');
  if (hasBareId && calls === rows.length && TURN_NAMES.speaker.some((column) => filled(rows, column).length > 1))
    refuse("no two rows share an id, so it may number the rows. Name the column of the call's id conversation_id.");
}

const isTotal = ({ cells: { id = '', text } }: Row): boolean => /^(grand )?totals?:?$/i.test(id) && !text;

/** Some programs write a column of whole numbers as 101.0, and need not do so in both tables. */
function idAmong(others: Row[]): (row: Row) => string {
  const ids = new Set(others.map(({ cells }) => cells.id));
  return ({ cells: { id = '' } }) =>
    !ids.has(id) && /^\d+[.,]0$/.test(id) && ids.has(id.slice(0, -2)) ? id.slice(0, -2) : id;
}

/** Each call of one sheet, or of a pair. One whose rows are at fault says so, and is rejected when it is read. */
export async function callsOfTables(tables: CallTables): Promise<CsvCall[]> {
  const rowsOf = async (table?: Table): Promise<Row[]> =>
    (table ? await readRows(table) : []).filter((row) => !isTotal(row));
  const [headings, rows] = [await rowsOf(tables.conversations), await rowsOf(tables.turns)];
  const idOfTurn = idAmong(headings);
  let above = '';
  const turnsById = groupBy(rows, (row) => (above = idOfTurn(row) || above));
  assertUsable(tables.turns, rows, turnsById.size);

  const times = [headings, rows].flatMap((each) => TIME_COLUMNS.flatMap((column) => filled(each, column)));
  const dateOrder = dateOrderIn(times);
  const headingsById = groupBy(headings, idAmong(rows));
  return uniq([...headingsById.keys(), ...turnsById.keys()]).map((id) =>
    callOf(tables, id, headingsById.get(id) ?? [], turnsById.get(id) ?? [], dateOrder),
  );
}
