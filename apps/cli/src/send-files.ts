import { z } from 'zod';
import { NOTHING_USABLE, type Receipt, type ApiClient } from '#lib/client';
import { addReceipts, EMPTY_RECEIPT, countOf, receiptSchema, shellWord, type ReceiptProblem } from '#lib/domain/events';
import {
  CsvPlaces,
  importBatches,
  type CallOptions,
  type FoundFile,
  type SkippedFile,
  type TrialOptions,
} from '#lib/write/intake';
import { progress } from './output.js';

export interface SendOptions {
  wait?: boolean;
  /** What finished calls are decided under. */
  policy?: string;
  /** The sender's header for recorded events. */
  policyVersion?: string;
  trials?: TrialOptions;
  calls?: CallOptions;
}

/** What is stored names no user's folders, but a command that a message suggests must work from here. */
function withGivenPath(problem: ReceiptProblem, files: FoundFile[]): ReceiptProblem {
  const found = files.find(({ file }) => file === problem.file);
  if (!found) return problem;
  const command = (path: string): string => `probative import ${shellWord(path)} `;
  return { ...problem, message: problem.message.replace(command(found.file), () => command(found.path)) };
}

/** Sends files in order, one request at a time, and reads the next request while the last is being stored. */
export async function sendFiles(
  api: ApiClient,
  files: FoundFile[],
  { wait = true, trials, calls, ...policies }: SendOptions = {},
): Promise<Receipt & { unreadable: SkippedFile[] }> {
  const { recordBytes } = z.object({ recordBytes: z.int() }).parse(await api.json('/v1/limits'));
  const query = new URLSearchParams({ wait: String(wait) });
  for (const name of ['policy', 'policyVersion'] as const)
    if (policies[name] !== undefined) query.set(name, policies[name]);
  const unreadable: SkippedFile[] = [];
  let total = Promise.resolve(EMPTY_RECEIPT);
  const csvPlaces = new CsvPlaces();
  const onUnreadable = (file: SkippedFile): number => unreadable.push(file);
  for await (const batch of importBatches(files, { recordBytes, onUnreadable, csvPlaces, trials, calls })) {
    const before = await total;
    progress(`${countOf(before.accepted ?? 0, 'event')} stored; at ${batch.files[0]?.file ?? ''}`);
    total = api
      .json(`/v1/imports?${query.toString()}`, batch, [NOTHING_USABLE])
      .then((receipt) => addReceipts(before, receiptSchema.parse(receipt)));
    // A failure surfaces at the next await. This only keeps it from counting as unhandled until then.
    total.catch(() => undefined);
  }
  const receipt = csvPlaces.place(await total);
  return { ...receipt, problems: receipt.problems.map((problem) => withGivenPath(problem, files)), unreadable };
}
