import { basename, dirname, resolve } from 'node:path';
import { partition } from 'es-toolkit';
import { groupBy, ProbativeError } from '#lib/domain/events';
import type { InputFile } from '../bytes/chunks.js';
import { textHead } from '../bytes/normalise.js';
import { recogniseTable, type Table } from './table.js';

/** One sheet of turns, or a pair. */
export interface CallTables {
  conversations?: Table;
  turns: Table;
}

/** Two tables belong together by their names, else by their folder, else by being the only two. */
const PAIRINGS: ((table: Table) => string)[] = [
  ({ path }) => resolve(path).replace(/conversations?|turns?/gi, ''),
  ({ path }) => dirname(resolve(path)),
  () => '',
];

export const isCsvName = (path: string): boolean => /\.[ct]sv(\.gz)?$/i.test(path);

/** Takes the tables of calls out of some files. `unpaired` says why each of the rest cannot be read. */
export async function findCallTables<File extends InputFile & { named: boolean }>(
  files: File[],
): Promise<{ found: CallTables[]; unpaired: { path: string; reason: string }[]; others: File[] }> {
  const [found, others]: [CallTables[], File[]] = [[], []];
  let tables: Table[] = [];
  for (const file of files) {
    const mayBeTable = file.named || (isCsvName(file.path) && !/(^|[\\/])\.[^\\/]*$/.test(file.path));
    const table = mayBeTable ? await recogniseTable(file) : null;
    if (table) tables.push(table);
    else others.push(file);
  }
  for (const keyOf of PAIRINGS) {
    tables = [...groupBy(tables, keyOf).values()].flatMap((group) => {
      const [conversations, turns] = ['conversations', 'turns'].map((kind) =>
        group.find((table) => table.kind === kind),
      );
      if (group.length > 2 || !conversations || !turns) return group;
      found.push({ conversations, turns });
      return [];
    });
  }
  // Read alone, turns would be stored for good without what their conversations say of them.
  const folderOf = ({ path }: InputFile): string => dirname(resolve(path));
  const inDoubt = new Set(tables.filter(({ kind }) => kind === 'conversations').map(folderOf));
  // A failed export leaves an empty file.
  for (const file of others.filter(({ path }) => isCsvName(path) && /conversation/i.test(basename(path))))
    if ((await textHead(file.read()).catch(() => '')).trim() === '') inDoubt.add(folderOf(file));
  const [unpaired, sheets] = partition(tables, (table) => inDoubt.has(folderOf(table)));
  return {
    found: [...found, ...sheets.map((turns) => ({ turns }))],
    unpaired: unpaired.map((table) => ({ path: table.path, reason: lackOf(table) })),
    others,
  };
}

/** An input that came alone, as a sheet of turns. Null if it is no table of calls. */
export async function sheetOf(file: InputFile): Promise<CallTables | null> {
  const table = await recogniseTable(file);
  if (table?.kind === 'conversations') throw new ProbativeError('BAD_INPUT', `${file.path}: ${lackOf(table)}`);
  return table && { turns: table };
}

const lackOf = ({ kind }: Table): string =>
  kind === 'conversations'
    ? `a table of conversations needs exactly one table of turns with it. ${EXPECTED_HEADERS}`
    : 'a table of conversations beside it is empty, or may belong to another. Name only the files that go together.';

export const EXPECTED_HEADERS =
  'Calls take a table of turns with conversation_id, speaker and text. A table of conversations, with id, and started_at, actor_id, ' +
  'scenario_type or labels, may come with it in one command, folder or form. See docs/call-files.md.';
