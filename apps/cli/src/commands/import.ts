import { resolve } from 'node:path';
import { readEvaluation, type ApiClient } from '#lib/client';
import { countOf, messageOf } from '#lib/domain/events';
import {
  consoleAddress,
  describeCalls,
  describeReceipt,
  evaluationBrief,
  paragraph,
  type Block,
} from '#lib/domain/pages';
import { checkedTrialOptions, type CallOptions, type SkippedFile, type TrialOptions } from '#lib/write/intake';
import type { CliCommand } from '../command.js';
import { describeFaults, describeSkipped, prepareImport } from '../import-files.js';
import { aiSpeakerOption, columnOption, dateOrderOption } from '../options.js';
import { EXIT, print, printBlocks } from '../output.js';
import type { SendOptions } from '../send-files.js';
import { withStore } from '../with-store.js';

const SHOWN_EVALUATIONS = 20;

interface Options extends SendOptions, CallOptions, Omit<TrialOptions, 'columns'> {
  campaign?: string;
  column?: string[];
}

export function addImport(program: CliCommand): void {
  program
    .command('import')
    .description("store evidence from evaluation tools' results, campaign folders, calls, or any folder above them")
    .argument('<path...>', 'files or folders; - reads standard input')
    .option('--release <name>', 'the release that trials are evidence about')
    .option('--evaluation <id>', "the evaluation that they form, instead of the tool's own id")
    .option('--suite <name>', 'their suite, instead of what the file says')
    .option('--subject <name>', 'their model, agent or variant, instead of what the file says')
    .addOption(columnOption())
    .option('--campaign <id>', 'the campaign of records that name none')
    .addOption(aiSpeakerOption())
    .addOption(dateOrderOption())
    .option('--actor <id>', 'the actor of calls, instead of what the file says')
    .option('--call-version <name>', 'store each call as ID@NAME, to supersede the one stored as ID')
    .option('--policy <name>', 'the registered policy that finished calls are decided under')
    .option('--policy-version <version>', "the sender's policy version, for recorded policy events")
    .option('--no-wait', 'in cluster mode, return once the events are durable, without counting them')
    .examples(
      'import logs/ --release v2',
      'import results.csv --column task=task_id --column score=reward',
      'import runs/',
      'import --campaign nightly-41 scenario-1.json',
      'import turns.ndjson.gz',
      'import calls.csv --date-order dmy',
      'import contact-lens/ --ai-speaker CUSTOMER',
    )
    .action(run);
}

async function run(paths: string[], given: Options, command: CliCommand): Promise<void> {
  const {
    column: columns,
    evaluation,
    release,
    suite,
    subject,
    aiSpeaker,
    dateOrder,
    actor,
    callVersion,
    ...options
  } = given;
  const trials = checkedTrialOptions({ evaluation, release, suite, subject, columns });
  const send = await prepareImport(paths, { ...options, trials, calls: { aiSpeaker, dateOrder, actor, callVersion } });
  await withStore(command, async (api) => {
    const imported = await send(api);
    const { files, unreadable, skipped, evaluations, accepted } = imported;
    const faults = describeFaults(imported);
    command.printResult(
      { ...imported, unreadable: unreadable.map(asJson), skipped: skipped.map(asJson) },
      ...describeSkipped(skipped),
      ...faults,
      `Read ${countOf(files, 'file')}: ${describeReceipt(imported)}.`,
      ...describeCalls(imported),
      `Stored in ${describeStore(command)}.`,
    );
    if (faults.length > 0) process.exitCode = EXIT.checkFailed;
    if (!evaluations || accepted === null || command.globals.json) return;
    // The evidence is stored, so a key that may only write has not failed.
    const notShown = (error: unknown): Block[] => [paragraph(`Its figures are not shown: ${messageOf(error)}`)];
    const blocks = await cellBlocks(api, evaluations, command.url).catch(notShown);
    if (blocks.length > 0) print('');
    printBlocks(blocks);
  });
}

async function cellBlocks(api: ApiClient, ids: string[], url?: string): Promise<Block[]> {
  const blocks: Block[] = [];
  for (const id of ids.slice(0, SHOWN_EVALUATIONS)) {
    const evaluation = await readEvaluation(api, id);
    // A file that could not be read has had its one message.
    if (evaluation.cells.length > 0 || evaluation.sources.length > 0) blocks.push(...evaluationBrief(evaluation));
  }
  if (blocks.length === 0) return [];
  const [id = '', other] = ids;
  const page = consoleAddress(other ? { page: 'evaluations' } : { page: 'evaluation', id });
  const more = ids.length - SHOWN_EVALUATIONS;
  return [
    ...blocks,
    ...(more > 0 ? [paragraph(`And ${countOf(more, 'more evaluation')}, which \`probative evaluations\` lists.`)] : []),
    paragraph(
      url
        ? `Each task is at ${url.replace(/\/+$/, '')}${page}`
        : `For each task, run \`probative serve\` and open ${page}`,
    ),
  ];
}

/** In a receipt, `path` is a JSON path. */
const asJson = ({ path, reason }: SkippedFile): object => ({ file: path, reason });

function describeStore(command: CliCommand): string {
  if (command.url) return `the server at ${new URL(command.url).origin}`;
  const { databaseUrl, dataDir } = command.config();
  if (databaseUrl === undefined) return `the folder ${resolve(dataDir)}`;
  return 'the database of DATABASE_URL';
}
