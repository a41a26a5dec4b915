import type { VNode } from 'preact';
import { cellName, distinctReasons, reportFor } from '#lib/domain/campaigns';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { Cited, Named } from '../frame/links.js';
import type { PageRequest } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';

export const RESULTS_QUERY = gql(`query ($release: ID, $framework: String, $transport: String, $scenario: String,
  $first: Int, $after: String, $reverse: Boolean) {
  campaigns(release: $release, framework: $framework, transport: $transport, finished: true, withdrawn: false,
    order: NEWEST, first: $first, after: $after, reverse: $reverse) {
    nodes { id framework transport completedAt reports(scenario: $scenario) { scenario status reasons eventIds } }
    totalCount pageInfo { hasNextPage startCursor endCursor } } }`);

export type PastCampaign = ResultOf<typeof RESULTS_QUERY>['campaigns']['nodes'][number];

/** One scenario in each finished campaign that counts. */
export async function scenarioResults(request: PageRequest, release: string, scenario: string): Promise<VNode> {
  const { framework, transport } = request.params;
  const list = await readList(
    request,
    { noun: 'campaign', sorts: FROM_NEWEST },
    async (place) =>
      (await request.query(RESULTS_QUERY, { release, framework, transport, scenario, ...place })).campaigns,
  );
  return (
    <Listed list={list} empty="No finished campaign counts.">
      <Table
        label={`${scenario} in each campaign`}
        rows={list.nodes.map((campaign) => ({ ...campaign, report: reportFor(campaign.reports, scenario) }))}
        columns={[
          { name: 'Campaign', cell: ({ id }) => <Named page="campaign" id={id} /> },
          { name: 'Result', cell: ({ report }) => (report ? <Badge value={report.status} /> : <None>no report</None>) },
          { name: 'Completed', cell: ({ completedAt }) => <Time at={completedAt} /> },
          { name: 'Cell', cell: cellName },
          {
            name: 'Report',
            kind: 'prose',
            cell: ({ report }) =>
              report && [distinctReasons(report.reasons).join(' · '), <Cited eventIds={report.eventIds} />],
          },
        ]}
      />
    </Listed>
  );
}
