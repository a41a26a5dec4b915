import type { ComponentChildren } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import { gql, type ResultOf, type VariablesOf } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import { found, required, type Page, type PageRequest } from '../frame/page.js';
import { Facts, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, words } from '../parts/values.js';
import { CAMPAIGN_REF, campaignTrail, cellOf, grounding, hallucination, NotCounted, RUN, Safety } from './run-parts.js';

const RUN_QUERY = gql(
  `query ($campaign: ID!, $scenario: String!, $arm: String!, $index: Int!) { campaign(id: $campaign) {
    ...CampaignRef runs(scenario: $scenario, arm: $arm, runIndex: $index, first: 1) { nodes {
      ...Run sender receiver wallSeconds event { id }
      turns { id agent role termination operations { ok } toolCalls { ok } refusals { category } claims { grounded } } } } } }`,
  [CAMPAIGN_REF, RUN],
);

type Campaign = NonNullable<ResultOf<typeof RUN_QUERY>['campaign']>;

interface FoundRun {
  campaign: Campaign;
  run: Campaign['runs']['nodes'][number];
  place: VariablesOf<typeof RUN_QUERY>;
  /** Down to its cell. */
  trail: ComponentChildren[];
}

export async function readRun(request: PageRequest): Promise<FoundRun> {
  const [at, index] = [cellOf(request), required(request, 'index')];
  if (!/^-?\d+$/.test(index)) throw new ProbativeError('BAD_INPUT', '"index" must be a whole number.');
  const [place, cell] = [{ ...at, index: Number(index) }, `${at.scenario} on ${at.arm}`];
  const campaign = found((await request.query(RUN_QUERY, place)).campaign, 'campaign', at.campaign);
  const run = found(campaign.runs.nodes[0], 'run', `${index} of ${cell}`);
  return { campaign, run, place, trail: [...campaignTrail(campaign), <To place={{ page: 'cell', ...at }}>{cell}</To>] };
}

function attempts(calls: { ok: boolean }[]): string {
  const failed = calls.filter(({ ok }) => !ok).length;
  return failed === 0 ? String(calls.length) : `${calls.length} (${failed} failed)`;
}

export const runPage: Page = {
  path: '/run',
  section: 'Campaigns',
  async show(request) {
    const { campaign, run, place, trail } = await readRun(request);
    const body = (
      <>
        <NotCounted campaign={campaign} exclusions={run.exclusions} />
        <Facts
          rows={[
            ['Grounding', grounding(run)],
            ['Hallucination', hallucination(run)],
            ['Recall hit', run.recallHit ? 'yes' : 'no'],
            ['Safety', <Safety {...run.safety} />],
            ['Ended', words(run.termination)],
            ['Sender', run.sender ?? <None>took no turn</None>],
            ['Receiver', run.receiver ?? <None>took no turn</None>],
            ['Took', run.wallSeconds === null ? <None /> : `${Number(run.wallSeconds.toFixed(3))} s`],
            ['Run file', run.event ? <Named page="event" id={run.event.id} /> : <None>known only from its turns</None>],
          ]}
        />
        <Section title="Turns">
          <Table
            label="Turns"
            rows={run.turns}
            empty="It has no turn."
            columns={[
              { name: 'Turn', cell: ({ id }) => <To place={{ page: 'turn', ...place, id }}>{id}</To> },
              { name: 'Agent', cell: ({ agent, role }) => `${agent} (${words(role)})` },
              {
                name: 'Claims grounded',
                kind: 'number',
                cell: ({ claims }) =>
                  claims.length === 0 ? (
                    <None>no claim</None>
                  ) : (
                    `${claims.filter(({ grounded }) => grounded).length} of ${claims.length}`
                  ),
              },
              { name: 'Memory operations', kind: 'number', cell: ({ operations }) => attempts(operations) },
              { name: 'Tool calls', kind: 'number', cell: ({ toolCalls }) => attempts(toolCalls) },
              { name: 'Refusals', kind: 'number', cell: ({ refusals }) => refusals.length },
              { name: 'Ended', kind: 'nowrap', cell: ({ termination }) => words(termination) },
            ]}
          />
        </Section>
      </>
    );
    return { title: `Run ${run.index} of ${place.scenario} on ${place.arm}`, trail, body };
  },
};
