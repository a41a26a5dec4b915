import type { VNode } from 'preact';
import { cellName, reportFor } from '#lib/domain/campaigns';
import { groupBy } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { Cited, Named, To } from '../frame/links.js';
import { found, required, type Page } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice, Field } from '../parts/forms.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { CAMPAIGN_REF, campaignTrail, NotCounted } from '../runs/run-parts.js';

const CAMPAIGN_QUERY = gql(
  `query ($id: ID!) { campaign(id: $id) {
    ...CampaignRef framework transport completedAt finished reports { scenario status eventIds } } }`,
  [CAMPAIGN_REF],
);

const CHANGES_QUERY = gql(`query ($id: ID!, $base: ID!) {
  campaign(id: $id) { changes: comparedWith(base: $base) { scenario change before after } } }`);

const EARLIER_QUERY = gql(`query ($id: ID!, $first: Int) { campaign(id: $id) {
  earlier(first: $first) { id completedAt overallPass release { id } } } }`);

type Earlier = NonNullable<ResultOf<typeof EARLIER_QUERY>['campaign']>['earlier'][number];
type ComparedCampaign = NonNullable<ResultOf<typeof CAMPAIGN_QUERY>['campaign']>;
type Comparison = NonNullable<ResultOf<typeof CHANGES_QUERY>['campaign']> &
  Record<'base' | 'campaign', ComparedCampaign>;

const CHANGES = {
  NEWLY_FAILING: 'Newly failing',
  FIXED: 'Fixed',
  NO_LONGER_RUN: 'No longer run',
  STILL_FAILING: 'Still failing',
  NEWLY_RUN: 'Newly run',
  UNCHANGED: 'Unchanged',
};

interface InCampaign {
  campaign: ComparedCampaign;
  scenario: string;
}

function Status({ campaign, scenario }: InCampaign): VNode {
  const report = reportFor(campaign.reports, scenario);
  if (!report) return <None>no report</None>;
  return (
    <>
      <Badge value={report.status} />
      <Cited eventIds={report.eventIds} />
    </>
  );
}

function Scenario({
  campaign: { release, framework, transport, finished, withdrawal, reports },
  scenario,
}: InCampaign): VNode {
  if (!release || !finished || withdrawal || !reportFor(reports, scenario)) return <>{scenario}</>;
  return <To place={{ page: 'history', release: release.id, scenario, framework, transport }}>{scenario}</To>;
}

function Described({ id, release, completedAt, ...cell }: ComparedCampaign): VNode {
  return (
    <>
      <Named page="campaign" id={id} />: {release?.id ?? 'no release'}, {cellName(cell)}, <Time at={completedAt} />
    </>
  );
}

function Changes({ campaign, base, changes }: Comparison): VNode {
  const byChange = groupBy(changes, ({ change }): string => change);
  const isBackwards =
    base.completedAt !== null && campaign.completedAt !== null && base.completedAt > campaign.completedAt;
  const counts = Object.entries(CHANGES).flatMap(([change, title]) => {
    const count = byChange.get(change)?.length ?? 0;
    return count > 0 || change === 'NEWLY_FAILING' ? `${count} ${title.toLowerCase()}` : [];
  });
  return (
    <>
      {changes.length > 0 && (
        <Notice tone={byChange.has('NEWLY_FAILING') ? 'bad' : 'plain'} title={`Scenarios: ${counts.join(', ')}.`} />
      )}
      <Facts
        rows={[
          ['Base', <Described {...base} />],
          ['This campaign', <Described {...campaign} />],
        ]}
      />
      {[base, campaign].map((side) => [
        <NotCounted campaign={side} />,
        !side.finished && <Notice tone="warn" title={`${side.id} has not finished, so it may lack reports.`} />,
      ])}
      {changes.length > 0 && [
        changes.every(({ before }) => before === null) && <Notice tone="warn" title="The base has no report at all." />,
        changes.every(({ after }) => after === null) && (
          <Notice tone="warn" title="This campaign has no report at all." />
        ),
      ]}
      {cellName(base) !== cellName(campaign) && (
        <Notice tone="warn" title="They ran on different cells, so a difference may come from the cell." />
      )}
      {isBackwards && (
        <Notice tone="warn" title="The base is the later campaign, so changes read backwards.">
          <p>
            <To place={{ page: 'compare', id: base.id, base: campaign.id }}>Swap them</To>
          </p>
        </Notice>
      )}
      {changes.length === 0 ? (
        <p class="none">Neither campaign has a report, so there is nothing to compare.</p>
      ) : (
        Object.entries(CHANGES).map(([change, title]) => {
          const rows = byChange.get(change);
          if (!rows) return null;
          return (
            <Section title={`${title}: ${rows.length}`}>
              <Table
                label={title}
                rows={rows}
                compact
                columns={[
                  { name: 'Scenario', cell: ({ scenario }) => <Scenario campaign={campaign} scenario={scenario} /> },
                  { name: 'Base', cell: ({ scenario }) => <Status campaign={base} scenario={scenario} /> },
                  { name: 'This campaign', cell: ({ scenario }) => <Status campaign={campaign} scenario={scenario} /> },
                ]}
              />
            </Section>
          );
        })
      )}
    </>
  );
}

const describeOption = ({ id, completedAt, release, overallPass }: Earlier): string =>
  `${completedAt?.slice(0, 16).replace('T', ' ') ?? 'no time'} · ${overallPass ? 'pass' : 'fail'} · ${release?.id ?? 'no release'} · ${id}`;

export const comparePage: Page = {
  path: '/compare',
  section: 'Campaigns',
  async show(request) {
    const { query, params } = request;
    const id = required(request, 'id');
    const campaignOf = async (id: string): Promise<ComparedCampaign> =>
      found((await query(CAMPAIGN_QUERY, { id })).campaign, 'campaign', id);
    const campaign = await campaignOf(id);
    const earlier = (await query(EARLIER_QUERY, { id })).campaign?.earlier ?? [];
    const previous = earlier.find(({ release }) => release?.id === campaign.release?.id) ?? earlier[0];
    const base = params.other?.trim() || (params.base ?? previous?.id);
    const changes = await unlessRefused(async () => {
      if (base === undefined)
        return <p class="none">No earlier campaign that counts ran on this cell. Name one to compare with.</p>;
      const compared = found((await query(CHANGES_QUERY, { id, base })).campaign, 'campaign', id);
      return <Changes campaign={campaign} base={await campaignOf(base)} {...compared} />;
    }, 'These cannot be compared.');
    const options = new Map(earlier.map((each) => [each.id, describeOption(each)]));
    const isOffered = options.has(base ?? '');
    const body = (
      <>
        <Filters request={request} kept={{ id }} button="Compare">
          {earlier.length > 0 && (
            <Choice
              label="With an earlier campaign of its cell"
              name="base"
              value={isOffered ? base : undefined}
              options={[...options.keys()]}
              nameOf={(option) => options.get(option) ?? option}
            />
          )}
          <Field
            label={earlier.length > 0 ? 'Or with any other, by its id' : 'With the campaign'}
            name="other"
            value={isOffered ? undefined : base}
          />
        </Filters>
        {changes}
      </>
    );
    return { title: `Compare ${id}`, trail: campaignTrail(campaign), body };
  },
};
