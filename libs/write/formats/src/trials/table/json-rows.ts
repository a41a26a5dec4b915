import { setImmediate } from 'node:timers/promises';
import { isObject, type JsonObject } from '#lib/domain/events';
import type { Input } from '../../format.js';
import type { Row, Rows } from './cells.js';
import { jsonObjects, type PlacedObject } from './json-objects.js';
import { isFound, rolesOf } from './roles.js';

const MAX_COLUMNS = 1000;
const MAX_DEPTH = 3;

/** Gives each member a column, and the members of an object theirs, as `info.task`. */
export class Flattener {
  readonly columns: string[] = [];
  private readonly places = new Map<string, number>();

  cellsOf(object: JsonObject, cells: unknown[] = [], prefix = '', depth = 1): unknown[] {
    for (const key in object) {
      const [name, value] = [prefix + key, object[key]];
      let place = this.places.get(name);
      // Objects that are keyed by ids would add columns without end, so nested ones get only half of the room.
      if (place === undefined && this.columns.length < MAX_COLUMNS / Math.min(depth, 2))
        this.places.set(name, (place = this.columns.push(name) - 1));
      if (place !== undefined) cells[place] = value;
      if (depth < MAX_DEPTH && isObject(value)) this.cellsOf(value, cells, `${name}.`, depth + 1);
    }
    return cells;
  }
}

/** The rows in a document such as `{ "model": "m", "results": [...] }`. Its other members are in every row. */
export function wrappedRows(document: JsonObject, flags?: string[]): JsonObject[] | undefined {
  if (isFound(rolesOf(Object.keys(document), flags).task)) return undefined;
  const lists = Object.values(document).filter(
    (value) => Array.isArray(value) && value.length > 0 && value.every(isObject),
  );
  const shared = Object.fromEntries(Object.entries(document).filter(([, value]) => typeof value === 'string'));
  const [rows] = (lists as JsonObject[][]).sort((a, b) => b.length - a.length);
  return rows?.map((row) => ({ ...shared, ...row }));
}

export function jsonRows({ read }: Input, flags?: string[]): Rows {
  const flattener = new Flattener();
  const rowOf = ({ object, line }: PlacedObject): Row => ({ line, cells: flattener.cellsOf(object) });
  async function* batches(): AsyncGenerator<Row[]> {
    // Held back until it is known whether it is the only document, which may wrap the rows.
    let only: PlacedObject | undefined;
    let count = 0;
    for await (const objects of jsonObjects(read())) {
      if (objects.length === 0) continue;
      const batch = only ? [only, ...objects] : objects;
      count += objects.length;
      only = count === 1 && !objects[0]?.isItem ? objects[0] : undefined;
      if (!only) yield batch.map(rowOf);
      await setImmediate();
    }
    const { object, line = 1 } = only ?? {};
    yield object ? (wrappedRows(object, flags) ?? [object]).map((row) => rowOf({ object: row, line })) : [];
  }
  return { columns: flattener.columns, batches: batches() };
}
