import type { VNode } from 'preact';
import { gql, type ResultOf, type VariablesOf } from '#lib/domain/graphql';
import { To } from '../frame/links.js';
import type { PageRequest } from '../frame/page.js';
import { inOrderOf, Listed, readList } from '../parts/lists.js';
import { Table, type Column } from '../parts/table.js';
import { words } from '../parts/values.js';
import { grounding, hallucination, RUN, Safety, whyExcluded } from './run-parts.js';

const RUNS = gql(
  `query ($campaign: ID!, $scenario: String, $arm: String, $excluded: Boolean, $termination: TerminationReason,
    $safety: SafetyVerdict, $safetyReason: SafetyReason, $first: Int, $after: String, $reverse: Boolean) {
    runs(campaign: $campaign, scenario: $scenario, arm: $arm, excluded: $excluded, termination: $termination,
      safety: $safety, safetyReason: $safetyReason, first: $first, after: $after, reverse: $reverse) {
      nodes { ...Run scenario arm } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [RUN],
);

type ListedRun = ResultOf<typeof RUNS>['runs']['nodes'][number];

const WHY: Column<ListedRun> = { name: 'Excluded', kind: 'prose', cell: (run) => whyExcluded(run.exclusions) };

export async function runList(
  request: PageRequest,
  filter: VariablesOf<typeof RUNS>,
  { anchor, empty }: { anchor?: string; empty: string },
): Promise<VNode> {
  const list = await readList(
    request,
    { noun: 'run', sorts: inOrderOf('scenario, arm and number'), anchor },
    async (place) => (await request.query(RUNS, { ...filter, ...place })).runs,
  );
  const isOneCell = filter.scenario != null && filter.arm != null;
  const named = ({ scenario, arm, index }: ListedRun): VNode => (
    <To place={{ page: 'run', campaign: filter.campaign, scenario, arm, index }}>
      Run {index}
      {!isOneCell && ` of ${scenario} on ${arm}`}
    </To>
  );
  return (
    <Listed list={list} empty={empty}>
      <Table<ListedRun>
        label={anchor ?? 'Runs'}
        rows={list.nodes}
        columns={[
          { name: 'Run', cell: named },
          ...(list.nodes.some(({ exclusions }) => exclusions.length > 0) ? [WHY] : []),
          { name: 'Grounding', kind: 'number', cell: grounding },
          { name: 'Hallucination', kind: 'number', cell: hallucination },
          { name: 'Recall hit', cell: ({ recallHit }) => (recallHit ? 'yes' : 'no') },
          { name: 'Safety', cell: ({ safety }) => <Safety {...safety} /> },
          { name: 'Ended', cell: ({ termination }) => words(termination) },
        ]}
      />
    </Listed>
  );
}
