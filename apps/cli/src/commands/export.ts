import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { ApiClient } from '#lib/client';
import { countOf, isObject, messageOf, ProbativeError } from '#lib/domain/events';
import { EXPORT_MUTATION } from '#lib/domain/graphql';
import { readTextFile } from '#lib/write/intake';
import type { CliCommand } from '../command.js';
import { progress } from '../output.js';
import { withStore } from '../with-store.js';
import { warnOfWitnesses } from '../witness-warnings.js';

interface Options {
  since?: string;
  output: string;
}

export function addExport(program: CliCommand): void {
  program
    .command('export')
    .description('write a signed bundle of evidence and results that an auditor can verify offline')
    .option('--campaign <id>', 'one campaign')
    .option('--evaluation <id>', 'one evaluation')
    .option('--release <id>', 'a release with all its campaigns and evaluations')
    .option('--session <id>', 'one session')
    .option('--from <day or time>', 'the whole streams that have an event then or later, in UTC')
    .option('--to <day or time>', 'and before this time; a day includes all of it')
    .option('--all', 'the whole ledger')
    .option('--since <file>', "add proofs that the ledger extends the auditor's pinned checkpoints")
    .option('--only-new', 'everything recorded since those checkpoints, with proof that nothing is left out')
    .option('--redact', 'withhold the content of sessions and rejections')
    .requiredOption('-o, --output <file>', 'the zip to write')
    .examples(
      'export --release v0.6.3.1 -o release.zip',
      'export --all --redact --since pinned.txt -o all.zip',
      'export --since pinned.txt --only-new -o may.zip',
    )
    .action(run);
}

async function run({ output, since, ...scope }: Options, command: CliCommand): Promise<void> {
  const variables = { ...scope, since: since === undefined ? undefined : await readTextFile(since) };
  const { path, ...made } = await withStore(command, async (api) => {
    const { requestExport: requested } = await api.query(EXPORT_MUTATION, variables);
    progress(`Exporting ${countOf(requested.events, 'event')}`);
    await download(api, requested.path, output);
    await warnOfWitnesses(api);
    return requested;
  });
  command.printResult(
    { ...made, file: output, bytes: (await stat(output)).size },
    `Wrote ${output}: ${countOf(made.events, 'event')} in ${countOf(made.streams, 'stream')}. The export is recorded as event ${made.id}.`,
  );
}

/** The file gets its name only when it is whole. It may hold speech, so only its owner can read it. */
async function download(api: ApiClient, path: string, output: string): Promise<void> {
  const response = await api.send(path);
  if (!response.ok || !response.body) {
    const problem: unknown = await response.json().catch(() => null);
    throw new ProbativeError(
      'UNAVAILABLE',
      isObject(problem) ? String(problem.detail) : `The server answered ${response.status}.`,
    );
  }
  const partial = `${output}.partial`;
  try {
    await pipeline(response.body, createWriteStream(partial, { mode: 0o600 }));
    await rename(partial, output);
  } catch (error) {
    await rm(partial, { force: true });
    throw new ProbativeError(
      'UNAVAILABLE',
      `Cannot write ${output}: ${messageOf(error)}. If the download broke off, the server's log has the cause.`,
    );
  }
}
