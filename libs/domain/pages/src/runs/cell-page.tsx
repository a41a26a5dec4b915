import type { VNode } from 'preact';
import type { Rate } from '#lib/domain/campaigns';
import { countOf, figure } from '#lib/domain/events';
import { CAVEAT, gql, RATE } from '#lib/domain/graphql';
import { found, type Page } from '../frame/page.js';
import { Section } from '../parts/layout.js';
import { None } from '../parts/values.js';
import { Caveats } from '../verdicts/shared.js';
import { runList } from './run-list.js';
import { CAMPAIGN_REF, campaignTrail, cellOf, NotCounted } from './run-parts.js';

const CELL_QUERY = gql(
  `query ($campaign: ID!, $scenario: String!, $arm: String!) { campaign(id: $campaign) {
    ...CampaignRef cells(scenario: $scenario, arm: $arm) {
      groundingRate { ...Rate } hallucinationRate { ...Rate } recallHitRate { ...Rate }
      caveats { ...Caveat } } } }`,
  [CAMPAIGN_REF, RATE, CAVEAT],
);

function Figure({ title, rate, meaning }: { title: string; rate: Rate | null; meaning: string }): VNode {
  return (
    <Section card title={title}>
      {rate ? (
        <p>
          <strong>{figure(rate.mean)}</strong>, the mean of {countOf(rate.n, 'run')}
          {rate.min < rate.max && ` (${figure(rate.min)} to ${figure(rate.max)})`}
        </p>
      ) : (
        <p>
          <None>No data: no counted run has this figure.</None>
        </p>
      )}
      <p class="faint">{meaning}</p>
    </Section>
  );
}

export const cellPage: Page = {
  path: '/cell',
  section: 'Campaigns',
  async show(request) {
    const at = cellOf(request);
    const title = `${at.scenario} on ${at.arm}`;
    const campaign = found((await request.query(CELL_QUERY, at)).campaign, 'campaign', at.campaign);
    const cell = found(campaign.cells[0], 'cell', title);
    const body = (
      <>
        <NotCounted campaign={campaign} />
        <Caveats caveats={cell.caveats} campaign={campaign} />
        <div class="columns">
          <Figure title="Grounding" rate={cell.groundingRate} meaning="Claims that a memory operation supports." />
          <Figure
            title="Hallucination"
            rate={cell.hallucinationRate}
            meaning="Factual and rationale claims that nothing supports."
          />
          <Figure
            title="Recall hits"
            rate={cell.recallHitRate}
            meaning="Runs in which the receiver recalled from where the sender wrote."
          />
        </div>
        <Section title="Counted runs">
          {await runList(request, { ...at, excluded: false }, { anchor: 'counted-runs', empty: 'No run counts.' })}
        </Section>
        <Section title="Excluded runs">
          {await runList(request, { ...at, excluded: true }, { anchor: 'excluded-runs', empty: 'No run is excluded.' })}
        </Section>
      </>
    );
    return { title, heading: `Scenario ${at.scenario} on arm ${at.arm}`, trail: campaignTrail(campaign), body };
  },
};
