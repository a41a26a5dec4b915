import { Option } from 'commander';
import type { ApiClient } from '#lib/client';
import { listOf, ProbativeError } from '#lib/domain/events';
import {
  builtInPolicy,
  contentOfCall,
  CORPUS_POPULATIONS,
  disagreements,
  namedPolicy,
  pilotDistributionOf,
  provenanceOf,
  runCall,
  scoresOf,
  type CallOutcome,
  type CorpusPopulation,
  type Measurement,
} from '#lib/domain/policy';
import { populationOf, readCorpus, type CallOptions } from '#lib/write/intake';
import type { CliCommand } from '../command.js';
import { describeMeasurement } from '../measure/describe.js';
import { commandLine, fetchPolicy, record, withMeasureOptions, type MeasureOptions } from '../measure/recording.js';
import { readReviewedCalls } from '../measure/reviewed-calls.js';
import { aiSpeakerOption, dateOrderOption } from '../options.js';
import { print, warn } from '../output.js';
import { withStore } from '../with-store.js';

interface Options extends MeasureOptions, Pick<CallOptions, 'aiSpeaker' | 'dateOrder'> {
  population?: CorpusPopulation;
  calls?: boolean;
  reviewed?: boolean;
}

export function addEvaluate(program: CliCommand): void {
  withMeasureOptions(program.command('evaluate'))
    .description('score a policy on labelled calls, or show what it finds in unlabelled ones')
    .argument('[corpus...]', 'JSON, JSONL or CSV files, or folders; - reads standard input')
    .addOption(
      new Option('--population <name>', 'what the corpus is (default: by its shape)').choices(CORPUS_POPULATIONS),
    )
    .addOption(aiSpeakerOption())
    .addOption(dateOrderOption())
    .option('--reviewed', 'in place of files, the stored calls that people have reviewed, with their reviews as labels')
    .option('--calls', "also list each call's findings")
    .examples(
      'evaluate examples/calls/held-out.jsonl',
      'evaluate conversations.csv turns.csv --calls',
      'evaluate calls.csv --ai-speaker Ava --date-order dmy',
      'evaluate --reviewed --policy acme-2026-04',
      'evaluate attacks.jsonl --population adversarial',
    )
    .action(run);
}

function describeCall(outcome: CallOutcome): string {
  const { missed, unexpected } = disagreements(outcome);
  const notes = Object.entries({ missed, unexpected }).filter(([, controls]) => controls.length > 0);
  const fired = `${outcome.id}: ${outcome.fired.join(', ') || 'nothing fired'}`;
  return [fired, ...notes.map(([what, controls]) => `${what} ${controls.join(', ')}`)].join('; ');
}

function callAsJson(outcome: CallOutcome): object {
  return { id: outcome.id, labels: outcome.labels?.violated ?? null, fired: outcome.fired, ...disagreements(outcome) };
}

async function run(paths: string[], options: Options, command: CliCommand): Promise<void> {
  const { aiSpeaker, dateOrder } = options;
  const { reviewed = false } = options;
  if (reviewed === paths.length > 0) throw new ProbativeError('BAD_INPUT', 'Give either files of calls or --reviewed.');
  const corpus = reviewed ? [] : await readCorpus(paths, warn, { aiSpeaker, dateOrder });
  const population = populationOf(corpus, options.population);
  const line = commandLine('evaluate', reviewed ? ['--reviewed'] : paths, {
    policy: options.policy,
    population: options.population,
    'ai-speaker': aiSpeaker,
    'date-order': dateOrder,
  });

  async function evaluate(api?: ApiClient): Promise<void> {
    const policy = api ? await fetchPolicy(api, options.policy) : namedPolicy(builtInPolicy);
    const calls = api && reviewed ? await readReviewedCalls(api) : corpus.map(({ call }) => call);
    const outcomes = calls.map((call) => runCall(policy.rules, call));
    const unread = outcomes.filter(({ fullyRead }) => !fullyRead).map(({ id }) => id);
    const fate = population === 'shadow_pilot' ? 'left out' : 'scored on what was read';
    if (unread.length > 0) warn(`Not fully read, and ${fate}: ${listOf(unread)}.`);
    const provenance = provenanceOf(calls.map(contentOfCall), policy, line);
    const measurement: Measurement =
      population === 'shadow_pilot'
        ? { ...provenance, population, distribution: pilotDistributionOf(outcomes) }
        : { ...provenance, population, scores: scoresOf(outcomes) };
    const recorded = api ? await record(api, measurement, options.record) : 'no';
    if (options.calls && !command.globals.json) for (const outcome of outcomes) print(describeCall(outcome));
    command.printResultPage(
      { ...measurement, recorded, calls: options.calls && outcomes.map(callAsJson) },
      describeMeasurement(measurement, recorded),
    );
  }
  await (reviewed || options.record || options.policy !== undefined ? withStore(command, evaluate) : evaluate());
}
