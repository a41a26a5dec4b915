import { describeIssues } from '#lib/domain/events';
import { plainCall } from '#lib/domain/policy';
import type { Format } from '../format.js';
import { jsonRecord } from '../raw-record.js';
import { callsOfTables } from './calls.js';
import { sheetOf } from './pairs.js';

/** Each call as one record. It is placed at its first row in the table of turns, or at the row of its first fault. */
export const csvRecords: Format = async (input, { calls: options = {}, onRejectedRow }) => {
  const tables = input.tables ?? (await sheetOf({ ...input, path: input.name ?? 'input' }));
  if (!tables) return null;
  const schema = plainCall.schema(options);
  return (await callsOfTables(tables)).map(({ value, line, placeOf }, index) => {
    const { error } = schema.safeParse(value);
    const row = error && placeOf(describeIssues(error).path);
    const own = row?.file === tables.turns.path ? row.line : line;
    // A conversation with no turns has no row here, so its place in its own table tells it from the others.
    const record =
      own === undefined ? { ...jsonRecord(value, tables.turns.headerLine), index } : jsonRecord(value, own);
    if (row && input.tables) onRejectedRow?.(record, row);
    return record;
  });
};
