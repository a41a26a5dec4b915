import type { ApiClient } from '#lib/client';
import { countOf, ProbativeError } from '#lib/domain/events';
import { BACKTEST_QUERY } from '#lib/domain/graphql';
import { backtestPage, type BacktestResult } from '#lib/domain/pages';
import { addBacktests, policySchema } from '#lib/domain/policy';
import { checkFiles, describeProblem } from '#lib/write/intake';
import type { CliCommand } from '../command.js';
import { progress } from '../output.js';
import { filterOf, noSessions, withFilterOptions, type FilterOptions } from '../session-filter.js';
import { withStore } from '../with-store.js';

type Options = FilterOptions & { everyChange?: boolean };

export function addBacktest(program: CliCommand): void {
  const backtest = program
    .command('backtest')
    .description('report which stored decisions a candidate policy would change; stores nothing')
    .argument('<policy>', 'the name of a registered policy, or a .yaml or .json file');
  withFilterOptions(backtest)
    .option('--every-change', 'list every changed decision, not only the first few of each control')
    .examples('backtest draft.yaml', 'backtest nhid-clinical-v1.3 --from 2026-05-01 --actor agent-7')
    .action(run);
}

async function candidateOf(policy: string): Promise<{ candidate?: string; draft?: unknown }> {
  if (!/\.(ya?ml|json)$/i.test(policy)) return { candidate: policy };
  const { valid, problems } = await checkFiles([policy], policySchema, 'policy');
  if (problems[0]) throw new ProbativeError('BAD_INPUT', describeProblem(problems[0]));
  if (valid.length > 1)
    throw new ProbativeError('BAD_INPUT', `${policy} holds several policies. Give a file with one.`);
  return { draft: valid[0]?.value };
}

async function backtestAll(api: ApiClient, candidate: object, options: Options): Promise<BacktestResult> {
  const filter = filterOf(options);
  const variables = { ...candidate, filter, count: true, every: options.everyChange ?? false };
  const changes: BacktestResult['examples'] = [];
  let result: BacktestResult | undefined;
  let total = 0;
  for await (const page of api.pages(BACKTEST_QUERY, variables)) {
    // Counting visits every match, so only the first page asks for it.
    variables.count = false;
    for (const change of page.changes ?? []) changes.push(change);
    const part = { ...page, examples: page.examples ?? [] };
    result = { candidate: page.candidate, digest: page.digest, ...addBacktests(result ? [result, part] : [part]) };
    total = Math.max(page.totalSessions ?? total, result.sessions);
    progress(
      `${result.sessions} of ${countOf(total, 'session')}; ${countOf(result.changedDecisions, 'decision')} would change`,
    );
  }
  if (!result?.sessions) throw noSessions(filter);
  return variables.every ? { ...result, examples: changes } : result;
}

async function run(policy: string, options: Options, command: CliCommand): Promise<void> {
  const candidate = await candidateOf(policy);
  const result = await withStore(command, (api) => backtestAll(api, candidate, options));
  command.printResultPage(result, backtestPage(result));
}
