import { resolve } from 'node:path';
import { compareNaturally, groupBy, isName, ProbativeError } from '#lib/domain/events';
import { EXPECTED_HEADERS, findCallTables, isCsvName, type TrialOptions } from '#lib/write/formats';
import { auditCopies } from './audit-copies.js';
import { campaignOfFolder, homeOf, shortPath } from './campaign-folders.js';
import { compareFiles } from './file-order.js';
import { findResults } from './find-results.js';
import type { FoundFile, SkippedFile } from './found-file.js';
import { skipReason } from './skip-reason.js';
import { walk, type Candidate } from './walk.js';

const NAME_COLUMNS = 'Trials need the columns task and score, or --column; name the file to see its columns.';

/** The files to send from files, campaign folders or any folders above them, in the order in which to send them. */
export async function findFiles(
  paths: string[],
  options: { campaign?: string } & TrialOptions = {},
): Promise<{ files: FoundFile[]; skipped: SkippedFile[]; unusable: SkippedFile[] }> {
  if (options.campaign !== undefined && !isName(options.campaign)) {
    throw new ProbativeError('BAD_INPUT', '--campaign must be 1 to 200 characters, with no control characters.');
  }
  const { candidates, pipes, skipped } = await walk(paths);
  const found: FoundFile[] = [];
  const { results, rest } = await findResults(candidates, options);
  const { found: sheets, unpaired: unusable, others } = await findCallTables(rest);
  for (const { path, location, named } of others.filter(({ path }) => isCsvName(path))) {
    if (named) results.push({ path, file: shortPath(location) });
    else skipped.push({ path, reason: `a table whose header is not known. ${NAME_COLUMNS} ${EXPECTED_HEADERS}` });
  }
  const documents = others.filter(({ path }) => !isCsvName(path));
  const folders = [...groupBy(documents, ({ location }) => homeOf(location))];
  for (const [folder, members] of folders.sort(([a], [b]) => compareNaturally(a, b))) {
    const sent = await withoutSkipped(members, skipped);
    if (sent.length === 0) continue;
    const names = sent.map(({ file }) => file);
    const campaign = options.campaign ?? (await campaignOfFolder(folder, names));
    for (const file of sent) found.push({ ...file, campaign });
  }

  const files = pipes.map((path): FoundFile => ({ path, file: 'stdin', campaign: options.campaign, piped: true }));
  for (const group of groupBy(found, ({ campaign }) => campaign).values()) {
    const copies = await auditCopies(group);
    for (const file of group.sort((a, b) => compareFiles(a.file, b.file))) {
      const original = copies.get(file);
      if (original) skipped.push({ path: file.path, reason: `a copy of ${original.path}` });
      else files.push(file);
    }
  }
  for (const tables of sheets)
    files.push({ path: tables.turns.path, file: shortPath(resolve(tables.turns.path)), tables });
  return { files: [...files, ...results], skipped, unusable };
}

async function withoutSkipped(candidates: Candidate[], skipped: SkippedFile[]): Promise<FoundFile[]> {
  const sent: FoundFile[] = [];
  for (const candidate of candidates) {
    const [{ path }, file] = [candidate, shortPath(candidate.location)];
    const reason = await skipReason(candidate, file);
    if (reason === null) sent.push({ path, file });
    else skipped.push({ path, reason });
  }
  return sent;
}
