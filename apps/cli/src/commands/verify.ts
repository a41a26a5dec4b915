import { access } from 'node:fs/promises';
import { countOf, messageOf, ProbativeError } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { areConfirmed, SourceCheck } from '#lib/domain/trials';
import { readSources, readTextFile } from '#lib/write/intake';
import { meetsDemands, verifyBundle } from '#lib/domain/verifier';
import type { CliCommand } from '../command.js';
import { collect, count } from '../options.js';
import { EXIT, progress, warn } from '../output.js';
import { accountOf, accountOfSources } from '../verify/account.js';
import { saveReport } from '../verify/save-report.js';
import { readTrusted, type TrustedFiles } from '../verify/trusted.js';
import { openZip } from '../verify/zip-archive.js';
import { withStore } from '../with-store.js';

interface Options extends TrustedFiles {
  report?: string;
  source?: string[];
  allowOtherRules?: boolean;
  ledger?: boolean;
}

const VERIFY_LEDGER = gql(`mutation ($since: String) {
  check: verifyLedger(since: $since) { origin shards events pinned fault { code message } } }`);

export function addVerify(program: CliCommand): void {
  program
    .command('verify')
    .description('check an export offline and derive its figures again, or check a live ledger')
    .argument('[bundle]', 'the zip of an export')
    .option('--key <file>', "the operator's public keys, got by a way that you trust")
    .option('--since <file>', 'checkpoints that you pinned earlier')
    .option('--witness <file>', "a witness's key, which must have cosigned the bundle; repeat it for more", collect)
    .option('--quorum <number>', 'how many of those keys must have cosigned (default: all)', count)
    .option('--expect <file>', "the ids of calls that the bundle must hold, such as a carrier's log")
    .option('--report <file>', 'write the report that is drawn from the proven events to this file')
    .option('--source <path>', "the tools' original files, to show that they give the bundle's trials", collect)
    .option(
      '--allow-other-rules',
      'exit 0 when the evidence is intact and only figures of another rules revision differ',
    )
    .option('--ledger', 'check the store itself against its trees, in place of a bundle')
    .examples(
      'verify release.zip --key operator.key --since pinned.txt',
      'verify may.zip --key operator.key --since pinned.txt --witness witness.key --expect carrier.csv',
      'verify release.zip --key operator.key --source logs/',
      'verify --ledger --since pinned.txt',
    )
    .action(run);
}

async function run(bundle: string | undefined, options: Options, command: CliCommand): Promise<void> {
  if ((bundle === undefined) === !options.ledger)
    throw new ProbativeError('BAD_INPUT', 'Name a bundle, or pass --ledger, and not both.');
  for (const flag of ['report', 'source', 'witness', 'quorum', 'expect'] as const)
    if (options.ledger && options[flag] !== undefined)
      throw new ProbativeError('BAD_INPUT', `--${flag} needs a bundle, and cannot be used with --ledger.`);
  progress('Verifying');
  const ok = await (bundle === undefined ? verifyLedger(command, options) : verifyFile(command, bundle, options));
  if (!ok) process.exitCode = EXIT.checkFailed;
}

async function verifyFile(command: CliCommand, path: string, options: Options): Promise<boolean> {
  const { report, source, allowOtherRules = false } = options;
  const trusted = await readTrusted(options);
  for (const file of [path, ...(source ?? [])])
    await access(file).catch((error: unknown) => {
      throw new ProbativeError('NOT_FOUND', `Cannot read ${file}: ${messageOf(error)}.`);
    });
  const drawn: string[] = [];
  const sourceCheck = new SourceCheck();
  const verification = await verifyBundle(() => openZip(path), trusted, {
    onReport: (html) => drawn.push(html),
    onEvent: source && ((event) => sourceCheck.add(event)),
  });
  const scope = verification.proven?.scope;
  const release = scope?.kind === 'release' ? scope.id : undefined;
  const sources = source && scope && (await sourceCheck.finish((records) => readSources(source, records), release));
  const sourcesHold = !sources || areConfirmed(sources);
  const isUnchecked = verification.proven?.reportCheck === 'SIGNED_ONLY';
  const [html] = drawn;
  const isWanted = report !== undefined || isUnchecked;
  const reportFile = html !== undefined && isWanted ? await saveReport(html, path, report) : null;
  command.printResult(
    { ...verification, ok: verification.ok && sourcesHold, sources, reportFile },
    ...accountOf(verification, reportFile),
    ...(sources ? accountOfSources(sources) : []),
  );
  if (report !== undefined && html === undefined)
    warn(`${report} was not written: no report can be drawn from this bundle.`);
  const isExcused = allowOtherRules && verification.figures?.code === 'RULES_CHANGED' && meetsDemands(verification);
  return sourcesHold && (verification.ok || isExcused);
}

async function verifyLedger(command: CliCommand, options: Options): Promise<boolean> {
  if (options.key !== undefined) await readTrusted(options);
  const since = options.since === undefined ? undefined : await readTextFile(options.since);
  const { check } = await withStore(command, (api) => api.query(VERIFY_LEDGER, { since }));
  command.printResult({ ok: !check.fault, ...check }, ...accountOfLedger(check));
  return !check.fault;
}

function accountOfLedger({ origin, events, shards, pinned, fault }: ResultOf<typeof VERIFY_LEDGER>['check']): string[] {
  if (fault) return [`Ledger ${origin}: FAILED (${fault.code})`, `  ${fault.message}`];
  return [
    `Ledger ${origin}: OK`,
    `  ${countOf(events, 'event')} in ${countOf(shards, 'shard')} were hashed again, and give the stored trees.`,
    pinned > 0
      ? `  The trees extend your ${countOf(pinned, 'pinned checkpoint')}.`
      : '  No pinned checkpoints were given (--since), so a rewrite of both the events and the trees would not show.',
  ];
}
