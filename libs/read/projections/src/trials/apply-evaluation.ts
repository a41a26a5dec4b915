// A batch changes only the tasks that it names: each is taken out of its cell's tally as it was, and put back as it is.
import { setImmediate } from 'node:timers/promises';
import { uniq } from 'es-toolkit';
import { sql } from 'kysely';
import { correctionOf, groupBy, type LedgerEvent } from '#lib/domain/events';
import {
  amendmentsOf,
  arrivalsOf,
  cellOf,
  clusterOf,
  emptyHead,
  emptyTally,
  mergeEntries,
  noteEvents,
  tallyTask,
  taskOf,
  type Amendments,
  type Arrivals,
  type Attempt,
  type CellRef,
  type Cluster,
  type Head,
  type Tally,
  type Task,
} from '#lib/domain/trials';
import { Ledger, textArray, uuidArray, type Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import { decodeAttempts, decodeSums, encodeAttempts, encodeSums } from './encoding.js';
import { cellId, ownTables, type TrialTables } from './tables.js';

type TaskRow = TrialTables['trial_tasks'];
type Key = Pick<TaskRow, 'cell' | 'name'>;

interface ChangedCell extends CellRef {
  id: string;
  /** The trials that have just arrived, by task. A task that a correction touches may have none. */
  arrived: Map<string, Attempt[]>;
  /** Undefined for a new cell. */
  tally?: Tally;
}

/** The lateral limit keeps this an index probe for each key, however stale the planner's statistics are. */
async function rowsAt<Table extends 'trial_tasks' | 'trial_clusters'>(
  tx: Database,
  table: Table,
  keys: Key[],
): Promise<Map<string, TrialTables[Table][]>> {
  if (keys.length === 0) return new Map();
  const { rows } = await sql<TrialTables[Table]>`
    select stored.* from unnest(${uuidArray(keys.map(({ cell }) => cell))}, ${textArray(keys.map(({ name }) => name))}) as wanted (cell, name)
    cross join lateral (select * from ${sql.id(table)} where cell = wanted.cell and name = wanted.name limit 1) stored`.execute(
    tx,
  );
  return groupBy(rows, ({ cell }) => cell);
}

/** New rows go in a third faster without the clause that replaces stored ones. */
async function saveTasks(tx: Database, rows: TaskRow[], areNew: boolean): Promise<void> {
  if (rows.length === 0) return;
  const replacing = sql`on conflict (cell, name) do update set trials = excluded.trials, entries = excluded.entries`;
  const texts = (['name', 'trials', 'entries'] as const).map((column) => textArray(rows.map((row) => row[column])));
  await sql`
    insert into trial_tasks select * from unnest(${uuidArray(rows.map(({ cell }) => cell))}, ${sql.join(texts)})
    ${areNew ? sql`` : replacing}`.execute(tx);
}

/** The trials of the events that count now and did not before, or the other way round. */
async function amendedTrials(tx: Database, before: Amendments, after: Amendments): Promise<Arrivals> {
  const changed = (['withdrawn', 'replacements'] as const).flatMap((kind) =>
    [...before[kind], ...after[kind]].filter((id) => before[kind].has(id) !== after[kind].has(id)),
  );
  const ids = changed.filter((id) => id !== null);
  return arrivalsOf(ids.length === 0 ? [] : await new Ledger(tx).eventsById(ids));
}

async function changedCells(
  tx: Database,
  evaluation: string,
  arrivals: Arrivals,
  amended: Arrivals,
): Promise<ChangedCell[]> {
  const cells = [...new Map([...amended.cells, ...arrivals.cells])].map(([key, { suite, subject }]): ChangedCell => {
    const arrived = arrivals.cells.get(key)?.tasks ?? new Map<string, Attempt[]>();
    for (const task of amended.cells.get(key)?.tasks.keys() ?? []) arrived.set(task, arrived.get(task) ?? []);
    return { id: cellId({ evaluation, suite, subject }), evaluation, suite, subject, arrived };
  });
  if (cells.length === 0) return [];
  const { rows } = await sql<{ id: string; tally: string }>`
    select id, tally from trial_cells where id = any(${uuidArray(cells.map(({ id }) => id))})`.execute(tx);
  const tallies = new Map(rows.map(({ id, tally }) => [id, decodeSums(tally) as Tally]));
  return cells.map((cell) => ({ ...cell, tally: tallies.get(cell.id) }));
}

/** Returns the events that hold a conflict. */
async function updateCells(tx: Database, cells: ChangedCell[], amendments: Amendments): Promise<Set<string>> {
  const conflicts = new Set<string>();
  if (cells.length === 0) return conflicts;
  const known = cells.filter(({ tally }) => tally);
  const stored = await rowsAt(
    tx,
    'trial_tasks',
    known.flatMap(({ id, arrived }) => [...arrived.keys()].map((name) => ({ cell: id, name }))),
  );
  const [added, changed]: [TaskRow[], TaskRow[]] = [[], []];
  const changes = cells.map((cell) => {
    const rows = new Map(stored.get(cell.id)?.map((row) => [row.name, row]));
    const [before, after]: [Task[], Task[]] = [[], []];
    for (const [name, arrived] of cell.arrived) {
      const row = rows.get(name);
      if (row) before.push({ name, trials: decodeAttempts(row.trials) });
      const entries = mergeEntries(row ? decodeAttempts(row.entries ?? row.trials) : [], arrived, conflicts);
      const task = taskOf(name, entries, amendments);
      after.push(task);
      const isPlain = task.trials.length === entries.length;
      (row ? changed : added).push({
        cell: cell.id,
        name,
        trials: encodeAttempts(task.trials),
        entries: isPlain ? null : encodeAttempts(entries),
      });
    }
    const clusterNames = cell.tally ? uniq([...before, ...after].flatMap((task) => clusterOf(task) ?? [])) : [];
    return { cell, before, after, clusterKeys: clusterNames.map((name) => ({ cell: cell.id, name })) };
  });
  await saveTasks(tx, changed, false);

  const storedClusters = await rowsAt(
    tx,
    'trial_clusters',
    changes.flatMap(({ clusterKeys }) => clusterKeys),
  );
  const clusterRows: TrialTables['trial_clusters'][] = [];
  const tallied = (): object[] =>
    changes.map(({ cell: { arrived, tally = emptyTally(), ...cell }, before, after }) => {
      const clusters = new Map(
        storedClusters.get(cell.id)?.map(({ name, sums }) => [name, decodeSums(sums) as Cluster]),
      );
      for (const task of before) tallyTask(tally, clusters, task, -1);
      for (const task of after) tallyTask(tally, clusters, task);
      for (const [name, sums] of clusters) clusterRows.push({ cell: cell.id, name, sums: encodeSums(sums) });
      return { ...cell, tally: encodeSums(tally), figures: cellOf(cell, tally) };
    });
  // The database inserts while this thread counts.
  const [cellRows] = await Promise.all([setImmediate().then(tallied), saveTasks(tx, added, true)]);
  await insertRows(tx, 'trial_clusters', clusterRows, sql`on conflict (cell, name) do update set sums = excluded.sums`);
  await insertRows(
    tx,
    'trial_cells',
    cellRows,
    sql`on conflict (id) do update set tally = excluded.tally, figures = excluded.figures`,
  );
  return conflicts;
}

export async function applyToEvaluation(tx: Database, id: string, events: LedgerEvent[]): Promise<void> {
  const row = await ownTables(tx).selectFrom('evaluation_heads').select('head').where('id', '=', id).executeTakeFirst();
  const head = row ? (JSON.parse(row.head) as Head) : emptyHead(id);
  const amendments = amendmentsOf([...head.corrections, ...events.flatMap((event) => correctionOf(event) ?? [])]);
  const arrivals = arrivalsOf(events);
  const amended = await amendedTrials(tx, amendmentsOf(head.corrections), amendments);
  noteEvents(head, events, arrivals, await updateCells(tx, await changedCells(tx, id, arrivals, amended), amendments));
  const next = { id, head: JSON.stringify(head), stale: true };
  await insertRows(
    tx,
    'evaluation_heads',
    [next],
    sql`on conflict (id) do update set head = excluded.head, stale = true`,
  );
}
