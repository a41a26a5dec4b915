import { sortBy } from 'es-toolkit';
import type { VNode } from 'preact';
import { cellName, matchesName, reportFor, type Place as Cell } from '#lib/domain/campaigns';
import { countOf, groupBy, whole } from '#lib/domain/events';
import { allNodes, gql, RELEASE_ID_QUERY, type ResultOf } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import { found, required, type Page, type PageRequest } from '../frame/page.js';
import { Badge, Mark } from '../parts/badge.js';
import { Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { joined } from '../trials/shared.js';
import { RESULTS_QUERY, scenarioResults, type PastCampaign } from './scenario-results.js';

const RECENT = 8;
/** Of the scenarios that have recovered, those that failed last get a row. */
const RECOVERED_ROWS = 3;

const HISTORIES = gql(`query ($id: ID!, $after: String) { owner: release(id: $id) {
  page: scenarioHistories(after: $after) {
    nodes { framework transport scenario flaky flips failures resultCount
      lastFailedIn { id completedAt } failingSince { id completedAt } }
    pageInfo { hasNextPage endCursor } } } }`);

type History = NonNullable<ResultOf<typeof HISTORIES>['owner']>['page']['nodes'][number];

interface Props {
  release: string;
  cell: Cell;
  histories: History[];
  /** Newest first. */
  recent: PastCampaign[];
}

const dated = (campaign: History['lastFailedIn']): VNode | null =>
  campaign && (
    <To place={{ page: 'campaign', id: campaign.id }}>
      <Time at={campaign.completedAt} />
    </To>
  );

function Recent({ scenario, recent }: Pick<Props, 'recent'> & { scenario: string }): VNode {
  return (
    <span class="marks">
      {recent.map(({ id, reports }) => (
        <To place={{ page: 'campaign', id }}>
          <Mark value={reportFor(reports, scenario)?.status ?? 'no report'} of={id} />
        </To>
      ))}
    </span>
  );
}

function CellHistory({ release, cell, histories, recent }: Props): VNode {
  const named = ({ scenario }: History): VNode => (
    <To place={{ page: 'history', release, scenario, ...cell }}>{scenario}</To>
  );
  const failed = sortBy(
    histories.filter(({ failures }) => failures > 0),
    [
      ({ failingSince }) => Number(!failingSince),
      ({ lastFailedIn }) => -Date.parse(lastFailedIn?.completedAt ?? '') || 0,
    ],
  );
  const rows = failed.filter(({ failingSince }) => failingSince).length + RECOVERED_ROWS;
  const others = histories.filter(({ failures }) => failures === 0);
  return (
    <Section title={cellName(cell)}>
      <Table
        label={`Scenarios that have failed on ${cellName(cell)}`}
        rows={failed.slice(0, rows)}
        empty="No scenario has failed."
        columns={[
          { name: 'Scenario', cell: named },
          {
            name: 'Now',
            cell: ({ failingSince }) => (failingSince ? <Badge value="failing" tone="bad" /> : 'recovered'),
          },
          { name: 'Last failed', cell: ({ lastFailedIn }) => dated(lastFailedIn) },
          { name: 'Recent, newest first', cell: ({ scenario }) => <Recent scenario={scenario} recent={recent} /> },
          { name: 'Failing since', cell: ({ failingSince }) => dated(failingSince) },
          { name: 'Failed in', cell: ({ failures, resultCount }) => `${whole(failures)} of ${whole(resultCount)}` },
          {
            name: 'Flaky',
            cell: ({ flaky, flips }) => (flaky ? <Badge value={`yes, ${countOf(flips, 'flip')}`} tone="warn" /> : 'no'),
          },
        ]}
      />
      {failed.length > rows && <p>Failed earlier, and recovered: {joined(failed.slice(rows).map(named))}.</p>}
      {others.length > 0 && <p>Never failed: {joined(others.map(named))}.</p>}
      <p class="actions">
        {recent.length > 1 &&
          recent[0] && [<To place={{ page: 'compare', id: recent[0].id }}>Compare the latest two</To>, ' · ']}
        <To place={{ page: 'campaigns', release, ...cell }}>All campaigns of this cell</To>
      </p>
    </Section>
  );
}

async function cellsOf({ query, maxRows }: PageRequest, release: string, histories: History[]): Promise<Props[]> {
  const cells: Props[] = [];
  for (const [name, own] of groupBy(histories, cellName)) {
    const [{ framework, transport }] = own;
    const { campaigns } = await query(RESULTS_QUERY, {
      release,
      framework,
      transport,
      first: Math.min(RECENT, maxRows),
    });
    // A cell with no framework or transport cannot be asked for alone.
    const recent = campaigns.nodes.filter((campaign) => cellName(campaign) === name);
    cells.push({ release, cell: { framework, transport }, histories: own, recent });
  }
  return sortBy(cells, [(cell) => -cell.histories.filter(({ failingSince }) => failingSince).length]);
}

export const historyPage: Page = {
  path: '/history',
  section: 'Releases',
  async show(request) {
    const { query, params } = request;
    const given = required(request, 'release');
    const { id } = found((await query(RELEASE_ID_QUERY, { id: given })).release, 'release', given);
    const all = await allNodes(query, HISTORIES, { id });
    const histories = all.filter(
      ({ framework, transport }) =>
        matchesName(params.framework, framework) && matchesName(params.transport, transport),
    );
    const toRelease = <Named page="release" id={id} />;
    const { scenario } = params;
    if (scenario !== undefined) {
      found(
        histories.find((history) => history.scenario === scenario),
        'finished campaign with the scenario',
        scenario,
      );
      const trail = [toRelease, <To place={{ page: 'history', release: id }}>Scenario history</To>];
      return { title: `History of ${scenario}`, trail, body: await scenarioResults(request, id, scenario) };
    }
    const failing = histories.filter(({ failingSince }) => failingSince).length;
    const body =
      histories.length === 0 ? (
        <p>
          <None>
            {all.length > 0
              ? 'No cell of this release has that framework and transport.'
              : 'No finished campaign with a report counts for this release yet.'}
          </None>
        </p>
      ) : (
        <>
          <Notice
            tone={failing > 0 ? 'bad' : 'good'}
            title={`Failing now: ${failing > 0 ? countOf(failing, 'scenario') : 'none'}.`}
          />
          {(await cellsOf(request, id, histories)).map((cell) => (
            <CellHistory {...cell} />
          ))}
          <p class="faint">
            Each cell is counted apart, over its finished campaigns that count. An unreadable report counts as a
            failure. Flaky means that a scenario has both passed and failed, so one flip may be a fix or a regression.
          </p>
        </>
      );
    return { title: `Scenario history of ${id}`, trail: [toRelease], body };
  },
};
