import { sumBy } from 'es-toolkit';
import type { ApiClient, Receipt } from '#lib/client';
import { countOf, groupBy, ProbativeError, type ReceiptProblem } from '#lib/domain/events';
import { describeOutranked } from '#lib/domain/pages';
import { findFiles, type SkippedFile, type TrialOptions } from '#lib/write/intake';
import { warn } from './output.js';
import { sendFiles, type SendOptions } from './send-files.js';

const LISTED_FOR_EACH_REASON = 5;

export interface Imported extends Receipt {
  files: number;
  unreadable: SkippedFile[];
  skipped: SkippedFile[];
}

/** Finds the evidence at or under some paths before any store is opened. What it returns sends them. */
export async function prepareImport(
  paths: string[],
  { campaign, ...options }: SendOptions & { campaign?: string; trials: TrialOptions },
): Promise<(api: ApiClient) => Promise<Imported>> {
  const { files, skipped, unusable } = await findFiles(paths, { campaign, ...options.trials });
  if (files.length === 0) {
    describeSkipped([...skipped, ...unusable]).forEach(warn);
    throw new ProbativeError(
      'NOT_FOUND',
      `Found no evidence in ${paths.join(', ')}. docs/trial-files.md, docs/call-files.md and docs/campaigns.md list the files that are read.`,
    );
  }
  const read = sumBy(files, ({ tables, samples = [] }) => (tables?.conversations ? 2 : 1 + samples.length));
  return async (api) => {
    const { unreadable, ...receipt } = await sendFiles(api, files, options);
    return { files: read, ...receipt, unreadable: [...unreadable, ...unusable], skipped };
  };
}

/** A line for each thing that was not stored as evidence, or has no effect. */
export function describeFaults(imported: Imported): string[] {
  const { problems, rejected, conflicts, unreadable } = imported;
  const unlisted = rejected + (conflicts ?? 0) - problems.length;
  return [
    ...unreadable.map(({ path, reason }) => `${path}: could not be read: ${reason}`),
    ...problems.map(describeProblem),
    ...describeOutranked(imported),
    ...(unlisted > 0
      ? [`${countOf(unlisted, 'more problem')}: query "rejections" and "conflicts" to see them all.`]
      : []),
  ];
}

function describeProblem({ kind, file = '', line = 1, index, path, message }: ReceiptProblem): string {
  return `${file}:${line}: ${kind}${index === undefined ? '' : ` (item ${index})`} at ${path}: ${message}`;
}

export function describeSkipped(skipped: SkippedFile[]): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].flatMap(([reason, group]) => [
    `Skipped ${group.length} (${reason}):`,
    ...group.slice(0, LISTED_FOR_EACH_REASON).map(({ path }) => `  ${path}`),
    ...(group.length > LISTED_FOR_EACH_REASON
      ? [`  and ${group.length - LISTED_FOR_EACH_REASON} more; --json lists them all`]
      : []),
  ]);
}
