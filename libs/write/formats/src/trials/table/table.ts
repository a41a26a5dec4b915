import { campaignFileKind } from '#lib/domain/campaigns';
import { ProbativeError, type JsonObject } from '#lib/domain/events';
import { platformOf } from '#lib/domain/policy';
import { isCsvName } from '../../csv/pairs.js';
import { startsAsJson } from '../../json/shapes.js';
import { Fault } from '../fault.js';
import type { Head, ResultFormat, ResultInput, TrialOptions } from '../results.js';
import { commandFor, likelyFlags, likelyScores, listColumns } from './advice.js';
import type { Row, Rows } from './cells.js';
import { csvRows, likelyHeader, namedHeader } from './csv-rows.js';
import { Gatherer } from './gatherer.js';
import { Flattener, jsonRows, wrappedRows } from './json-rows.js';
import { assertUnambiguous, isFound, lackOf, rolesOf } from './roles.js';

const isJson = ({ name, text }: Head): boolean => startsAsJson(text) && !(isCsvName(name) && /^\s*\[\w/.test(text));
const isText = ({ text }: Head): boolean => !/^\s*<|\0[^\0]/.test(text);

/** `v2-scores.json` is named like a scenario's report too. */
function isOfCampaign({ name, object }: Head): boolean {
  const kind = campaignFileKind(name);
  return kind !== null && (kind !== 'report' || 'scenario' in object());
}

function rowsOf(input: ResultInput, { columns: flags }: TrialOptions, head: Head): Rows | undefined {
  if (isJson(head)) return jsonRows(input, flags);
  const header = isText(head) && (namedHeader(head.text, flags) ?? likelyHeader(head.text));
  return header ? csvRows(input, header) : undefined;
}

function jsonColumns(first: JsonObject, flags?: string[]): string[] {
  if (String(first.kind).startsWith('probative.') || platformOf(first)) return [];
  const flattener = new Flattener();
  flattener.cellsOf(wrappedRows(first, flags)?.[0] ?? first);
  return flattener.columns;
}

/** Whether it has rows that could be trials. Prose and logs have none, so no flag would help. */
export async function mayBeTable(input: ResultInput, options: TrialOptions, head: Head): Promise<boolean> {
  const rows = rowsOf(input, options, head);
  if (!rows) return false;
  try {
    for await (const batch of rows.batches) {
      if (rows.columns.length < 2) return false;
      if (isCsvName(head.name) || options.columns?.length || isFound(rolesOf(rows.columns).task)) return true;
      return batch.length > 1 && likelyScores(rows.columns, batch).length > 0;
    }
  } catch (error) {
    if (!(error instanceof ProbativeError)) throw error;
  }
  return isCsvName(head.name) || (isJson(head) && Boolean(options.columns?.length));
}

export const table: ResultFormat = {
  noun: 'a table of trials',
  recognises(head, { columns: flags = [] }) {
    // This spares most other evidence from being parsed.
    if (flags.length === 0 && !(/\btask\b/i.test(head.text) && /\bscore\b/i.test(head.text))) return false;
    if (!isText(head) || isOfCampaign(head)) return false;
    const columns = isJson(head) ? jsonColumns(head.object(), flags) : namedHeader(head.text, flags)?.columns;
    const { task, score } = rolesOf(columns ?? [], flags);
    // The first row of JSON may lack a score, and a flag shows what is meant.
    return task.some(({ index }) => index !== -1) && (flags.length > 0 || isFound(score));
  },
  async read(input, options, head) {
    const { columns: flags = [] } = options;
    const rows = rowsOf(input, options, head);
    if (!rows) throw new Fault('it has no header');
    const gatherer = new Gatherer(rows);
    let [roles, width] = [rolesOf(rows.columns, flags), rows.columns.length];
    let sample: Row[] | undefined;
    const assertUsable = (): void => {
      const lack = lackOf(roles);
      if (lack === undefined) return;
      const command = commandFor(input, options, likelyFlags(rows.columns, sample ?? [], flags));
      throw new Fault(
        lack,
        1,
        `Its columns are ${listColumns(rows.columns)}. Say which is which, for example: ${command}`,
      );
    };
    for await (const batch of rows.batches) {
      if (batch.length > 0) sample ??= batch;
      if (width !== rows.columns.length) [roles, width] = [rolesOf(rows.columns, flags), rows.columns.length];
      // Later rows of JSON may bring the columns that are missing.
      if (rows.delimiter !== undefined || (sample && !roles.task.some(({ index }) => index !== -1))) assertUsable();
      for (const row of batch) gatherer.add(row, roles);
    }
    if (rows.columns.length > 0) assertUsable();
    assertUnambiguous(roles, rows.columns, 1);
    const trials = gatherer.finish(roles, (flag) => commandFor(input, options, [...flags, flag]));
    return { finished: true, trials };
  },
};
