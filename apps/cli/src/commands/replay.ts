import type { ApiClient } from '#lib/client';
import { countOf, ProbativeError } from '#lib/domain/events';
import { gql, REPLAY_WITH_PROBLEMS, type ReplayWithProblems } from '#lib/domain/graphql';
import { describeReplay } from '#lib/domain/pages';
import { REPLAY_STATUSES, type ReplayStatus } from '#lib/domain/policy';
import type { CliCommand } from '../command.js';
import { EXIT, print, printJson, progress } from '../output.js';
import { filterOf, noSessions, withFilterOptions, type FilterOptions } from '../session-filter.js';
import { withStore } from '../with-store.js';

interface Options extends FilterOptions {
  policyVersion?: string;
  all?: boolean;
}

const ONE = gql(
  `query ($id: ID!, $policyVersion: String) {
    replay(sessionId: $id, policyVersion: $policyVersion) { ...ReplayWithProblems } }`,
  [REPLAY_WITH_PROBLEMS],
);

const MANY = gql(
  `query ($filter: SessionFilter, $policyVersion: String, $after: String) {
    page: replays(filter: $filter, policyVersion: $policyVersion, after: $after) {
      nodes { ...ReplayWithProblems } pageInfo { hasNextPage endCursor } } }`,
  [REPLAY_WITH_PROBLEMS],
);

export function addReplay(program: CliCommand): void {
  const replay = program
    .command('replay')
    .description('decide stored sessions again and compare; exits 1 unless all that are not erased MATCH')
    .argument('[session]', "a session's id")
    .option('--policy-version <version>', 'the version that every event must have; otherwise each has its own')
    .option('--all', 'every session');
  withFilterOptions(replay)
    .examples(
      'replay call-17',
      'replay call-17 --policy-version nhid-clinical-v1.3',
      'replay --from 2026-05-01 --to 2026-05-31',
      'replay --all --json',
    )
    .action(run);
}

async function replayOne(api: ApiClient, id: string, { policyVersion }: Options): Promise<ReplayWithProblems> {
  const { replay } = await api.query(ONE, { id, policyVersion });
  if (replay) return replay;
  throw new ProbativeError('NOT_FOUND', `There is no session "${id}" to replay. Query "sessions" to list them.`);
}

const replayMany = (api: ApiClient, options: Options): AsyncGenerator<ReplayWithProblems> =>
  api.nodes(MANY, { filter: filterOf(options), policyVersion: options.policyVersion });

async function run(id: string | undefined, options: Options, command: CliCommand): Promise<void> {
  if ([id !== undefined, filterOf(options) !== null, options.all].filter(Boolean).length !== 1) {
    throw new ProbativeError('BAD_INPUT', 'Give one of: a session, filters such as --from, or --all.');
  }
  const { json } = command.globals;
  const counts: Record<ReplayStatus, number> = { FAIL: 0, VERSION_MISMATCH: 0, DIVERGED: 0, ERASED: 0, MATCH: 0 };
  const reported: object[] = [];
  let sessions = 0;
  await withStore(command, async (api) => {
    for await (const replay of id === undefined ? replayMany(api, options) : [await replayOne(api, id, options)]) {
      counts[replay.status]++;
      progress(`${countOf(++sessions, 'session')} replayed`);
      // Of many sessions, a plain match or an erased one is only counted.
      if (id === undefined && (replay.status === 'ERASED' || (replay.status === 'MATCH' && replay.evaluated > 0)))
        continue;
      if (json) reported.push({ ...replay, problems: replay.problems.nodes });
      else print(...describeReplay(replay));
    }
  });
  const found = REPLAY_STATUSES.filter((status) => counts[status] > 0);
  if (sessions === 0) throw noSessions(filterOf(options));

  if (json) printJson({ status: found[0], sessions, counts, replays: reported });
  else if (id === undefined)
    print(
      `Replayed ${countOf(sessions, 'session')}: ${found.map((status) => `${counts[status]} ${status}`).join(', ')}.`,
    );
  if (!json && counts.VERSION_MISMATCH > 0) {
    print(
      'Replay needs the policy that made each decision ("probative policies list"). To try another, use "probative backtest".',
    );
  }
  // Retention would otherwise fail every later run. A run that could check nothing still fails.
  if (counts.MATCH === 0 || counts.MATCH + counts.ERASED < sessions) process.exitCode = EXIT.checkFailed;
}
