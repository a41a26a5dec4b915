// Most of a trial's JSON is the names of its members, and text that its neighbours share. By column it is a quarter as long.
import { MAX_NAME_LENGTH, type JsonObject } from '#lib/domain/events';

/** Only short text is shared, so that few bytes cannot stand for very many. */
const canBeShared = (value: unknown): boolean => typeof value === 'string' && value.length <= MAX_NAME_LENGTH;

/** A list for each member that some row has, or the one text that all have. Rows must have a member that is not text. */
export function toColumns(rows: object[]): JsonObject {
  const columns: JsonObject = {};
  for (const row of rows as JsonObject[]) {
    for (const name in row) {
      const value = row[name];
      if (value === undefined || name in columns) continue;
      const isShared = canBeShared(value) && rows.every((each) => (each as JsonObject)[name] === value);
      columns[name] = isShared ? value : rows.map((each) => (each as JsonObject)[name]);
    }
  }
  return columns;
}

/** Undefined if the lists differ in length or are longer than `maxRows`, or a column is no list and cannot be shared. */
export function toRows(columns: JsonObject, maxRows = Infinity): JsonObject[] | undefined {
  const entries = Object.entries(columns);
  const length = entries.map(([, column]) => column).find(Array.isArray)?.length ?? 0;
  const fits = (column: unknown): boolean => (Array.isArray(column) ? column.length === length : canBeShared(column));
  if (length > maxRows || !entries.every(([name, column]) => name !== '__proto__' && fits(column))) return undefined;
  const rows = Array.from({ length }, (): JsonObject => ({}));
  for (const [name, column] of entries) {
    rows.forEach((row, at) => {
      const value: unknown = Array.isArray(column) ? column[at] : column;
      if (value !== null) row[name] = value;
    });
  }
  return rows;
}
